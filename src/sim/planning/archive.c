// The planner's state in a hash, a save or a clone. What is shared is listed once, and named by its number.
#include "search/archive.h"
#include "base/memory.h"
#include "sim/planning/beliefs.h"
#include "sim/planning/catalogue.h"
#include "sim/planning/planning.h"
#include "sim/planning/wariness.h"
#include "sim/state/movements.h"
#include "space/archive.h"
#include "space/belief/belief.h"
#include "space/terrain/shunning.h"

// Passes the length of a list of pointers, and for a reader makes the zeroed items. It numbers them.
#define ARCHIVE_LIST(archive, list)                                                                          \
  do {                                                                                                       \
    qy_archive_array(archive, list, sizeof(uint32_t));                                                       \
    for (size_t i = 0; i < (list)->count; i++) {                                                             \
      if (!(list)->items[i]) (list)->items[i] = qy_calloc(1, sizeof **(list)->items);                        \
      if ((list)->items[i])                                                                                  \
        (list)->items[i]->number = (uint32_t)i;                                                              \
      else                                                                                                   \
        qy_archive_fail(archive, "out of memory");                                                           \
    }                                                                                                        \
  } while (0)

// Gives the number of an item in a list, or -1 for none or after a failure.
static int64_t archive_number(qy_archive *archive, const uint32_t *number, size_t count, bool may_be_none) {
  int64_t value = number && !qy_archive_reads(archive) ? (int64_t)*number : -1;
  qy_archive_range(archive, &value, -1, (int64_t)count - 1, "a part of the planner");
  return qy_archive_check(archive, value >= 0 || may_be_none, "a part of the planner") ? value : -1;
}

// ---- The lasting state ----

// The world's space, or the same kind of space on a movement's ground.
// The ground of a movement is made from the map's cells, or from the same original as a navmesh.
static bool is_ground_of(const qy_world *world, const qy_space *space) {
  if (space == world->space) return true;
  if (!space || space->kind != world->space->kind) return false;
  const qy_space *origin = qy_space_origin(space);
  return origin->map == qy_space_map(world->space) ||
         (!space->made_of_cells && space->kind->for_movement && origin == qy_space_origin(world->space));
}

static void archive_belief_map(qy_archive *archive, qy_world *world, qy_belief_map *belief) {
  qy_space_archive(archive, &belief->space);
  qy_space_archive(archive, &belief->truth);
  qy_archive_bool(archive, &belief->explored);
  qy_archive_integer(archive, &belief->squad);
  qy_archive_number(archive, &belief->damage, 0, INFINITY, "the damage of one who breaks walls");
  qy_archive_finite(archive, &belief->stride, "the stride of one who breaks walls");
  qy_archive_check(archive,
                   belief->space && qy_belief_matches(belief->space, world->space) &&
                       !belief->space->source && is_ground_of(world, belief->truth) && belief->stride >= 0,
                   "a belief map");
  if (!belief->explored) qy_space_archive_version(archive, belief->truth, &belief->world_version);
}

// A solver that draws its own lines must have been given the ground.
static bool suits(const qy_solver *solver, const qy_solver_config *config, const qy_navigator *navigator) {
  return !solver || (qy_solver_config_equal(&solver->config, config) &&
                     solver->ground == (config->radius > 0 ? navigator->ground : navigator->graph));
}

static bool has_sound_spaces(const qy_world *world, const qy_navigator *navigator) {
  const qy_space *ground = navigator->ground, *graph = navigator->graph, *cells = navigator->cells;
  const qy_space *base = navigator->belief ? navigator->belief->space : navigator->space;
  if (!ground || !graph || !cells || !is_ground_of(world, navigator->space) ||
      (navigator->belief && navigator->belief->truth != navigator->space) ||
      (navigator->space != world->space && !world->movements.count))
    return false;
  if (!ground->shunning != !cells->shunning ||
      (ground->shunning && (graph != cells || ground->shunning->timing != QY_SHUN_WHEN_TOLD)))
    return false;
  const qy_space *known = ground->shunning ? ground->source : ground;
  if (known != (ground->shunning ? qy_space_beneath(base) : base) &&
      !(navigator->belief && known->source == base))
    return false;
  if (qy_space_origin(graph) != qy_space_origin(base) || qy_space_origin(cells) != qy_space_origin(base) ||
      graph->kind->motion != base->kind->motion || (cells != graph && !cells->made_of_cells))
    return false;
  if (navigator->solvers->has_views)
    return navigator->belief && ground == base && graph == base && cells == base;
  return navigator->size.radius == 0 ||
         (cells->source && cells->source->kind->passages && cells->made_of_cells);
}

static void archive_navigator(qy_archive *archive, qy_world *world, qy_navigator *navigator) {
  const qy_planner *planner = world->planner;
  int64_t belief = archive_number(archive, navigator->belief ? &navigator->belief->number : NULL,
                                  planner->beliefs.count, true);
  int64_t set = archive_number(archive, navigator->solvers ? &navigator->solvers->number : NULL,
                               planner->solver_sets.count, false);
  if (archive->failed) return;
  navigator->belief = belief < 0 ? NULL : planner->beliefs.items[belief];
  navigator->solvers = planner->solver_sets.items[set];
  qy_archive_number(archive, &navigator->radius, 0, QY_WIDEST_BODY, "a navigator's radius");
  qy_size_class_archive(archive, &navigator->size);
  qy_solver_config_archive(archive, &navigator->config);
  qy_archive_range(archive, &navigator->movement_number, 0, (int64_t)world->movements.count, "a movement");
  navigator->movement = qy_movement_numbered(world, navigator->movement_number);
  qy_archive_range(archive, &navigator->influence_tick, 0, world->tick, "the age of some influence");
  qy_archive_integer(archive, &navigator->catch_up_tick);
  qy_space_archive(archive, &navigator->space);
  qy_space_archive(archive, &navigator->ground);
  qy_space_archive(archive, &navigator->graph);
  qy_space_archive(archive, &navigator->cells);
  if (!archive->failed &&
      qy_archive_check(archive, has_sound_spaces(world, navigator), "a navigator's spaces"))
    qy_space_archive_version(archive, navigator->cells, &navigator->version);
}

// Nodes that an edit has renumbered are dropped before they are next used.
static bool has_sound_route(const qy_agent *agent) {
  const qy_navigator *navigator = agent->planning.navigator;
  const qy_path *path = &agent->route.path;
  if (!agent->graph->made_of_cells && navigator->version != navigator->cells->journal.version) return true;
  uint32_t count = agent->graph->node_count,
           beyond = agent->body.node != QY_NO_NODE && agent->body.node >= count;
  for (size_t i = 0; i < path->nodes.count; i++) beyond |= path->nodes.items[i] >= count;
  for (size_t i = 0; agent->transit && i < agent->transit->rest.nodes.count; i++)
    beyond |= agent->transit->rest.nodes.items[i] >= count;
  return !beyond;
}

static void archive_agent(qy_archive *archive, const qy_planner *planner, qy_agent *agent) {
  qy_planning *planning = &agent->planning;
  qy_navigator_archive(archive, planner, &planning->navigator);
  uint8_t flags = (uint8_t)(planning->rough | planning->shared << 1 | planning->edited << 2 |
                            planning->spoiled << 3 | planning->lured << 4);
  qy_archive_integer(archive, &flags);
  qy_archive_integer(archive, &planning->setbacks);
  qy_archive_integer(archive, &planning->wary_until);
  if (!archive->failed && planning->navigator->ground->shunning) {
    qy_archive_float(archive, &planning->exposure);
    qy_archive_float(archive, &planning->accepted_influence);
  }
  if (!qy_archive_reads(archive) || archive->failed) return;
  planning->rough = flags & 1;
  planning->shared = flags & 2;
  planning->edited = flags & 4;
  planning->spoiled = flags & 8;
  planning->lured = flags & 16;
  qy_join_navigator(agent, planning->navigator);
  qy_archive_check(archive,
                   flags < 32 && planning->setbacks <= QY_MOST_SETBACKS &&
                       (archive->copying || has_sound_route(agent)),
                   "a route");
}

// What ends with one agent must belong to no other.
static void check_owners(qy_archive *archive, const qy_world *world) {
  const qy_planner *planner = world->planner;
  size_t beliefs = planner->beliefs.count, sets = planner->solver_sets.count;
  uint32_t *belief_users = qy_calloc(beliefs + sets + planner->navigators.count + 1, sizeof *belief_users);
  if (!belief_users) {
    qy_archive_fail(archive, "out of memory");
    return;
  }
  uint32_t *set_users = belief_users + beliefs, *agents = set_users + sets;
  bool is_sound = true;
  for (size_t i = 0; beliefs && i < world->agents.count; i++)
    if (world->agents.items[i].alive) agents[world->agents.items[i].planning.navigator->number]++;
  for (size_t i = 0; i < planner->navigators.count; i++) {
    const qy_navigator *navigator = planner->navigators.items[i];
    is_sound &= navigator->solvers->has_views || set_users[navigator->solvers->number]++ == 0;
    is_sound &= !qy_belief_map_is_private(navigator->belief) ||
                (belief_users[navigator->belief->number]++ == 0 && agents[i] == 1);
  }
  qy_free(belief_users);
  qy_archive_check(archive, is_sound, "the owner of a belief map");
}

// For a loop over all agents: what a reader needs to join each to its navigator and check its route.
static QY_INLINE void prefetch_routes(const qy_world *world, size_t index) {
  qy_prefetch_member(world, index, body.node);
  qy_prefetch_member(world, index, route.path);
  qy_prefetch_member(world, index, movement);
  qy_prefetch_member(world, index, transit);
  if (index + 4 >= world->agents.count) return;
  const qy_path *path = &world->agents.items[index + 4].route.path;
  if (path->nodes.count) qy_prefetch_bytes(path->nodes.items, 0, path->nodes.count * sizeof(qy_node));
}

void qy_planner_archive(qy_archive *archive, qy_world *world) {
  qy_planner *planner = world->planner;
  ARCHIVE_LIST(archive, &planner->beliefs);
  for (size_t i = 0; i < planner->beliefs.count && !archive->failed; i++)
    archive_belief_map(archive, world, planner->beliefs.items[i]);
  ARCHIVE_LIST(archive, &planner->solver_sets);
  for (size_t i = 0; i < planner->solver_sets.count && !archive->failed; i++) {
    qy_solver_config_archive(archive, &planner->solver_sets.items[i]->config);
    qy_archive_bool(archive, &planner->solver_sets.items[i]->has_views);
  }
  ARCHIVE_LIST(archive, &planner->navigators);
  for (size_t i = 0; i < planner->navigators.count && !archive->failed; i++)
    archive_navigator(archive, world, planner->navigators.items[i]);
  for (size_t i = 0; i < world->agents.count && !archive->failed; i++) {
    qy_prefetch_member(world, i, planning);
    if (qy_archive_reads(archive)) prefetch_routes(world, i);
    if (world->agents.items[i].alive) archive_agent(archive, planner, &world->agents.items[i]);
  }
  if (qy_archive_reads(archive) && !archive->failed && !archive->copying) check_owners(archive, world);
}

// ---- The work in progress ----

static void archive_solvers(qy_archive *archive, const qy_world *world) {
  const qy_planner *planner = world->planner;
  for (size_t i = 0; i < planner->solver_sets.count; i++) {
    qy_solver_set *set = planner->solver_sets.items[i];
    for (int slot = 0; slot < QY_SOLVER_SLOTS && qy_solver_archive(archive, &set->solvers[slot]); slot++) {
      const qy_solver *solver = set->solvers[slot];
      if (solver && set->has_views)
        qy_archive_check(archive,
                         qy_solver_config_equal(&solver->config, &set->config) &&
                             solver->ground == solver->space && solver->space->source &&
                             qy_belief_matches(solver->space, world->space),
                         "a solver");
    }
  }
  for (size_t i = 0; qy_archive_reads(archive) && i < planner->navigators.count; i++) {
    const qy_navigator *navigator = planner->navigators.items[i];
    for (int slot = 0; !navigator->solvers->has_views && slot < QY_SOLVER_SLOTS; slot++)
      qy_archive_check(archive,
                       suits(navigator->solvers->solvers[slot], &navigator->solvers->config, navigator),
                       "a solver");
  }
}

static void archive_agents_work(qy_archive *archive, qy_world *world) {
  for (size_t i = 0; i < world->agents.count && !archive->failed; i++) {
    qy_planning *planning = &world->agents.items[i].planning;
    qy_prefetch_member(world, i, planning);
    if (!world->agents.items[i].alive) continue;
    const qy_solver_config *config = &planning->navigator->solvers->config;
    qy_archive_bool(archive, &planning->listed);
    qy_archive_integer(archive, &planning->queue);
    if (planning->queue) qy_archive_integer(archive, &planning->filed_tick);
    if (!config->kind->incremental) continue;
    qy_solver_archive(archive, &planning->own_solver);
    qy_archive_integer(archive, &planning->own_solver_nodes);
    qy_archive_check(archive, suits(planning->own_solver, config, planning->navigator), "an agent's solver");
    if (qy_archive_reads(archive)) world->planner->own_solver_nodes += planning->own_solver_nodes;
  }
}

static void archive_queue(qy_archive *archive, const qy_world *world, qy_queue *queue) {
  qy_archive_array(archive, &queue->requests, sizeof(qy_id) + sizeof(qy_tick));
  for (size_t i = 0; i < queue->requests.count; i++) {
    qy_request *request = &queue->requests.items[i];
    qy_archive_integer(archive, &request->id);
    qy_archive_range(archive, &request->tick, 0, world->tick, "the age of a request");
    qy_archive_integer(archive, &request->state);
    qy_archive_check(archive, request->state <= QY_REQUEST_ENDED, "a request");
  }
  qy_archive_wide_range(archive, &queue->debt, 0, INT64_MAX / 2, "a planner's debt");
  qy_archive_integer(archive, &queue->next_rough);
}

// A request that was listed twice would be served twice at once, by two threads.
static void check_requests(qy_archive *archive, qy_world *world) {
  bool *is_met = qy_calloc(world->agents.count + 1, sizeof *is_met), is_sound = true;
  for (int number = 0; is_met && number < QY_QUEUES; number++) {
    const qy_queue *queue = &world->planner->queues[number];
    for (size_t i = 0; i < queue->requests.count; i++) {
      const qy_agent *agent = qy_world_agent(world, queue->requests.items[i].id);
      if (!agent || !qy_is_request_of(&queue->requests.items[i], number + 1, agent)) continue;
      is_sound &= !is_met[agent - world->agents.items];
      is_met[agent - world->agents.items] = true;
    }
  }
  if (!is_met) qy_archive_fail(archive, "out of memory");
  qy_archive_check(archive, is_sound, "a request");
  qy_free(is_met);
}

void qy_planner_archive_work(qy_archive *archive, qy_world *world) {
  qy_planner *planner = world->planner;
  if (archive->failed) return;
  qy_archive_array(archive, &world->requests, sizeof(qy_id));
  qy_archive_bytes(archive, world->requests.items, world->requests.count * sizeof(qy_id));
  qy_archive_wide_range(archive, &planner->upkeep, 0, INT64_MAX / 2, "the planner's upkeep");
  qy_archive_number(archive, &planner->spent_on_influence, 0, DBL_MAX, "the work on influence");
  qy_archive_number(archive, &planner->spent_on_swerves, 0, DBL_MAX, "the work on influence");
  archive_solvers(archive, world);
  archive_agents_work(archive, world);
  for (int i = 0; i < QY_QUEUES; i++) archive_queue(archive, world, &planner->queues[i]);
  if (qy_archive_reads(archive) && !archive->failed && !archive->copying) check_requests(archive, world);
  for (int i = 0; i < QY_PLANNERS && !archive->failed; i++)
    if (qy_planner_kinds[i]->archive) qy_planner_kinds[i]->archive(archive, world, planner->states[i]);
}

void qy_planner_drop_work(qy_world *world) {
  for (size_t i = 0; i < world->agents.count; i++) {
    qy_agent *agent = &world->agents.items[i];
    bool was_waiting = agent->route.awaited;
    agent->route.queued = agent->route.awaited = false;
    if (agent->alive && was_waiting) qy_request_plan(world, agent);
  }
}
