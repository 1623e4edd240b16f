#include "sim/rules/minds.h"

#include "base/memory.h"
#include "sim/rules/brains/conditions.h"
#include "sim/state/turns.h"

static bool add_seeker(qy_rules *rules, qy_brain *brain) {
  for (size_t i = rules->seekers.count; i-- > 0;)
    if (rules->seekers.items[i] == brain) return true;
  return qy_push(&rules->seekers, brain) && qy_brain_retain(brain);
}

static bool install_mind(qy_world *world, qy_agent *agent, qy_brain *brain, const char *state,
                         qy_error *error) {
  qy_rules *rules = world->rules;
  if (!qy_rota_add(&rules->thoughts, agent->id, agent->think_ticks) ||
      ((brain->sought_teams.texts.count || brain->seeks_enemies) && !add_seeker(rules, brain)))
    return qy_out_of_memory(error);
  if (brain->wanted_events & (1U << QY_EVENT_SEEN | 1U << QY_EVENT_LOST)) rules->brains_watch = true;
  qy_mind *mind = agent->mind = qy_mind_new(brain, state, rules->host.context, error);
  if (!mind) return false;
  world->teams.items[agent->team].looks_out |= brain->seeks_enemies;
  mind->world = world;
  mind->agent = agent->id;
  mind->dead = !agent->alive;
  mind->changed = mind->counted = qy_world_time(world);
  return true;
}

static void let_go(qy_mind *mind) {
  mind->clock = qy_mind_time(mind);
  mind->world = NULL;
  mind->halted = true;
  qy_mind_release(mind);
}

bool qy_agent_retire_mind(qy_world *world, qy_agent *agent, qy_error *error) {
  if (!agent->mind) return true;
  if (!qy_push(&world->rules->retired, agent->mind)) return qy_out_of_memory(error);
  agent->mind->halted = true;
  agent->mind = NULL;
  return true;
}

void qy_drop_retired_minds(qy_rules *rules) {
  size_t kept = 0;
  for (size_t i = 0; i < rules->retired.count; i++)
    if (rules->retired.items[i]->busy)
      rules->retired.items[kept++] = rules->retired.items[i];
    else
      let_go(rules->retired.items[i]);
  rules->retired.count = kept;
}

bool qy_agent_set_brain(qy_world *world, qy_agent *agent, qy_brain *brain, const char *state,
                        qy_error *error) {
  if (agent->mind) {
    qy_id id = agent->id;
    qy_mind_end(agent->mind);
    if (!(agent = qy_world_agent(world, id))) return true;
    if (agent->mind) qy_mind_count_time(agent->mind);
  }
  if (!qy_agent_retire_mind(world, agent, error)) return false;
  if (!brain) return true;
  if (!install_mind(world, agent, brain, state, error)) return false;
  qy_mind *mind = agent->mind;
  agent->progress.repeated = false;
  qy_mind_begin(mind);
  qy_mind_settle(mind);
  return true;
}

void qy_minds_recover(qy_world *world) {
  for (size_t i = 0; i < world->agents.count; i++)
    if (world->agents.items[i].mind) qy_mind_recover(world->agents.items[i].mind);
  for (size_t i = 0; i < world->rules->retired.count; i++) qy_mind_recover(world->rules->retired.items[i]);
}

bool qy_pay_owed_events(qy_world *world, qy_error *error) {
  (void)error;
  qy_ids *owed = &world->rules->owed;
  size_t kept = 0;
  for (size_t i = 0; i < owed->count; i++) {
    const qy_agent *agent = qy_world_agent(world, owed->items[i]);
    qy_mind *mind = agent ? agent->mind : NULL;
    if (!mind || !mind->owed_event || mind->changed == qy_world_time(world)) continue;
    mind->owed_event = false;
    if (agent->status == QY_ARRIVED) qy_mind_send(mind, (qy_message){.event = QY_EVENT_ARRIVED});
  }
  for (size_t i = 0; i < owed->count; i++) {
    const qy_agent *agent = qy_world_agent(world, owed->items[i]);
    if (agent && agent->mind && agent->mind->owed_event) owed->items[kept++] = agent->id;
  }
  owed->count = kept;
  return true;
}

// Thinking is limited by memory. Prefetch the agent first: the pointers to its mind and senses are inside it.
static QY_INLINE void prefetch_thinker(const qy_world *world, qy_id later, qy_id sooner) {
  const qy_agent *agent = qy_likely_agent(world, later);
  qy_prefetch_pose(agent);
  agent = qy_likely_agent(world, sooner);
  qy_prefetch_senses(agent);
  if (!agent->mind) return;
  qy_prefetch(agent->mind);
  qy_prefetch(agent->mind + 1);
}

// The game's callbacks will read its own record.
static QY_INLINE void prefetch_subject(const qy_world *world, qy_id id) {
  enum { BYTES = 128 };
  const qy_mind *mind = qy_likely_agent(world, id)->mind;
  if (mind && mind->subject) qy_prefetch_bytes(mind->subject, 0, BYTES + 1);
}

static void find_busy_minds(qy_world *world, size_t first, size_t end) {
  const qy_id *due = world->rules->thoughts.due.items;
  for (size_t i = first; i < end; i++) {
    if (i + QY_AGENT_LEAD < end) prefetch_thinker(world, due[i + QY_AGENT_LEAD], due[i + QY_AGENT_LEAD / 2]);
    const qy_agent *agent = qy_world_agent(world, due[i]);
    const qy_mind *mind = agent && qy_is_its_turn(world, agent) ? agent->mind : NULL;
    world->rules->notes.items[i] = mind && !(mind->brain->kind->is_idle && mind->brain->kind->is_idle(mind));
  }
}

static void prepare_seekers(qy_world *world) {
  qy_rules *rules = world->rules;
  size_t kept = 0;
  for (size_t i = 0; i < rules->seekers.count; i++) {
    qy_brain *brain = rules->seekers.items[i];
    if (brain->references == 1) {
      qy_brain_release(brain);
      continue;
    }
    qy_brain_prepare_conditions(brain, world);
    rules->seekers.items[kept++] = brain;
  }
  rules->seekers.count = kept;
}

bool qy_choose_thinkers(qy_world *world, qy_error *error) {
  qy_rules *rules = world->rules;
  const qy_ids *due = &rules->thoughts.due;
  if (!qy_rota_call(&rules->thoughts, world) || !qy_reserve(&rules->notes, due->count) ||
      !qy_reserve(&rules->thinkers, due->count))
    return qy_out_of_memory(error);
  if (!due->count) return true;
  prepare_seekers(world);
  qy_world_in_parallel(world, due->count, find_busy_minds);
  rules->thinkers.count = 0;
  for (size_t i = due->count; i-- > 0;)
    if (rules->notes.items[i]) rules->thinkers.items[rules->thinkers.count++] = due->items[i];
  return true;
}

bool qy_think(qy_world *world, qy_error *error) {
  (void)error;
  qy_ids *thinkers = &world->rules->thinkers;
  while (thinkers->count) {
    const qy_id *id = &thinkers->items[--thinkers->count];
    if (thinkers->count >= QY_AGENT_LEAD) {
      prefetch_thinker(world, id[-QY_AGENT_LEAD], id[-QY_AGENT_LEAD / 2]);
      prefetch_subject(world, id[-QY_AGENT_LEAD / 4]);
    }
    const qy_agent *agent = qy_world_agent(world, *id);
    qy_mind *mind = agent ? agent->mind : NULL;
    if (mind && !mind->busy && !mind->halted)
      mind->brain->kind->think(mind, agent->think_ticks / world->options.rate);
  }
  return true;
}

// The names of its brain and its state are left out when they are those of the mind before it.
static void archive_mind(qy_archive *archive, qy_world *world, qy_named *named, qy_agent *agent,
                         const qy_mind *like) {
  qy_mind *mind = agent->mind;
  bool is_alike =
      mind && like && mind->brain == like->brain && mind->state == like->state && !qy_archive_hashes(archive);
  qy_archive_bool(archive, &is_alike);
  const qy_mind *model = is_alike && like ? like : mind;
  qy_brain *brain = model ? model->brain : NULL;
  char *state = model ? (char *)model->state : NULL;
  if (!(is_alike && like)) {
    qy_archive_brain(archive, named, &brain, "the brain of agent", agent->id);
    qy_archive_text(archive, &state);
  }
  if (qy_archive_reads(archive)) {
    qy_error error, cause;
    if (!archive->failed && !install_mind(world, agent, brain, state, &cause)) {
      qy_error_set(&error, "the brain of agent %u does not fit the save: %.400s", agent->id, cause.message);
      qy_archive_fail(archive, error.message);
    }
    if (!model) qy_free(state);
  }
  if (!(mind = agent->mind)) return;
  qy_archive_bool(archive, &mind->halted);
  qy_archive_bool(archive, &mind->owed_event);
  qy_archive_number(archive, &mind->changed, 0, DBL_MAX, "a brain's time");
  qy_archive_number(archive, &mind->counted, 0, DBL_MAX, "a brain's time");
  if (mind->brain->kind->archive) mind->brain->kind->archive(archive, mind);
}

static void archive_ids(qy_archive *archive, qy_ids *ids) {
  qy_archive_array(archive, ids, sizeof(qy_id));
  qy_archive_bytes(archive, ids->items, ids->count * sizeof(qy_id));
}

// For a loop over all agents. Prefetch the agent first: the pointer to its mind is inside it.
static QY_INLINE void prefetch_minds(const qy_world *world, size_t index) {
  qy_prefetch_member(world, index, mind);
  const qy_mind *mind = index + 4 < world->agents.count ? world->agents.items[index + 4].mind : NULL;
  if (mind) qy_prefetch_bytes(mind, 0, 2 * sizeof *mind);
}

void qy_minds_archive(qy_archive *archive, qy_world *world, qy_named *named) {
  const qy_mind *last = NULL;
  for (size_t i = 0; i < world->agents.count && !archive->failed; i++) {
    qy_agent *agent = &world->agents.items[i];
    prefetch_minds(world, i);
    if (qy_archive_reads(archive)) qy_prefetch_member(world, i, think_ticks);
    if (!agent->alive && !qy_world_recall(world, agent->id)) continue;
    bool has_mind = agent->mind;
    qy_archive_bool(archive, &has_mind);
    if (has_mind) archive_mind(archive, world, named, agent, last), last = agent->mind;
  }
  archive_ids(archive, &world->rules->thinkers);
  archive_ids(archive, &world->rules->choosers);
  archive_ids(archive, &world->rules->owed);
  qy_archive_check(archive, world->agents.count > 0 || world->rules->thinkers.count == 0, "who is to think");
}

void qy_minds_free(qy_world *world) {
  qy_rules *rules = world->rules;
  for (size_t i = 0; i < world->agents.count; i++) {
    prefetch_minds(world, i);
    if (world->agents.items[i].mind) let_go(world->agents.items[i].mind);
  }
  for (size_t i = 0; i < rules->retired.count; i++) let_go(rules->retired.items[i]);
  for (size_t i = 0; i < rules->seekers.count; i++) qy_brain_release(rules->seekers.items[i]);
  qy_rota_free(&rules->thoughts);
  qy_free(rules->retired.items);
  qy_free(rules->seekers.items);
  qy_free(rules->thinkers.items);
  qy_free(rules->owed.items);
  qy_free(rules->flicker.state);
}
