#include "sim/state/roster.h"

#include "base/memory.h"

static bool is_remembered(const qy_world *world, const qy_agent *agent) {
  return agent->alive || world->tick - agent->departed_tick <= qy_ticks_remembered(world);
}

qy_agent *qy_world_recall(const qy_world *world, qy_id id) {
  qy_agent *agent = qy_world_agent(world, id);
  if (agent) return agent;
  size_t low = 0;
  for (size_t high = world->agents.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (world->agents.items[middle].id < id)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == world->agents.count) return NULL;
  agent = &world->agents.items[low];
  return agent->id == id && is_remembered(world, agent) ? agent : NULL;
}

// Strides that grow keep the runs of consecutive ids from making long chains.
static void enter(qy_world *world, size_t index) {
  qy_id id = world->agents.items[index].id;
  size_t mask = world->roster.count - 1, slot = id & mask;
  for (size_t stride = 1; world->roster.items[slot].id != QY_NOBODY;) slot = (slot + stride++) & mask;
  world->roster.items[slot] = (qy_roster_slot){id, (uint32_t)index};
}

static void enter_all(qy_world *world) {
  memset(world->roster.items, 0, world->roster.count * sizeof(qy_roster_slot));
  for (size_t i = 0; i < world->agents.count; i++) enter(world, i);
}

static bool make_room(qy_world *world, size_t count) {
  size_t slots = world->roster.count ? world->roster.count : 16;
  while (slots < 2 * count) slots *= 2;
  if (!qy_reserve(&world->agents, count) || !qy_reserve(&world->roster, slots)) return false;
  if (slots == world->roster.count) return true;
  world->roster.count = slots;
  enter_all(world);
  return true;
}

qy_agent *qy_roster_add(qy_world *world, const qy_agent *agent) {
  if (!make_room(world, world->agents.count + 1)) return NULL;
  size_t index = world->agents.count++;
  world->agents.items[index] = *agent;
  enter(world, index);
  world->teams_listed = false;
  return &world->agents.items[index];
}

void qy_roster_bury(qy_world *world) {
  enum { TICKS = 16, SHARE = 16 };
  if (world->tick % TICKS != 0 || world->departed * SHARE <= world->agents.count) return;
  size_t kept = 0;
  for (size_t i = 0; i < world->agents.count; i++) {
    qy_agent *agent = &world->agents.items[i];
    if (!is_remembered(world, agent))
      qy_free(agent->senses);
    else if (kept++ < i)
      world->agents.items[kept - 1] = *agent;
  }
  world->departed -= world->agents.count - kept;
  world->agents.count = kept;
  world->teams_listed = false;
  enter_all(world);
}

enum { LEAD = 4 };

// Prefetch an agent first: the pointers to its path and its senses are inside it.
static QY_INLINE void prefetch_ahead(const qy_agent *agent) {
  qy_prefetch_bytes(agent + 2 * LEAD, 0, sizeof *agent);
  agent += LEAD;
  if (agent->route.path.nodes.count) qy_prefetch_bytes(agent->route.path.nodes.items, 0, 2 * QY_CACHE_LINE);
  if (agent->senses) qy_prefetch_bytes(agent->senses, 0, sizeof *agent->senses);
}

void qy_roster_free(qy_world *world) {
  for (size_t i = 0; i < world->agents.count; i++) {
    if (i + 2 * LEAD < world->agents.count) prefetch_ahead(&world->agents.items[i]);
    qy_agent_strip(&world->agents.items[i]);
    qy_free(world->agents.items[i].senses);
  }
  qy_free(world->agents.items);
  qy_free(world->roster.items);
}

static void read_agent(qy_archive *archive, qy_world *world) {
  qy_id last = world->agents.count ? world->agents.items[world->agents.count - 1].id : QY_NOBODY;
  qy_agent *agent = &world->agents.items[world->agents.count++];
  if (world->agents.count + 2 < world->agents.capacity) qy_prefetch_bytes(agent + 2, 0, sizeof *agent);
  *agent = (qy_agent){0};
  qy_agent_archive(archive, agent, last == QY_NOBODY ? NULL : agent - 1);
  world->departed += !agent->alive;
  qy_archive_check(archive, agent->id > last && agent->id <= world->last_id, "an agent's id");
  qy_archive_check(archive, (size_t)agent->team < world->teams.count, "an agent's team");
  qy_archive_check(archive, agent->squad == QY_NO_GROUP || (size_t)agent->squad < world->squads.count,
                   "an agent's squad");
  qy_archive_check(archive, fabs(agent->body.at.x) < 1e12 && fabs(agent->body.at.y) < 1e12,
                   "an agent's place");
  if (!archive->failed) enter(world, world->agents.count - 1);
}

void qy_roster_archive(qy_archive *archive, qy_world *world) {
  enum { LEAST_BYTES = 24 };
  size_t count = world->departed ? 0 : world->agents.count;
  for (size_t i = 0; world->departed && i < world->agents.count; i++)
    count += is_remembered(world, &world->agents.items[i]);
  count = qy_archive_count(archive, count, LEAST_BYTES);
  if (!qy_archive_reads(archive)) {
    const qy_agent *last = NULL;
    for (size_t i = 0; i < world->agents.count; i++) {
      if (i + 2 * LEAD < world->agents.count) prefetch_ahead(&world->agents.items[i]);
      if (!is_remembered(world, &world->agents.items[i])) continue;
      qy_agent_archive(archive, &world->agents.items[i], last);
      last = &world->agents.items[i];
    }
    return;
  }
  if (!make_room(world, count)) qy_archive_fail(archive, "out of memory");
  while (!archive->failed && world->agents.count < count) read_agent(archive, world);
}
