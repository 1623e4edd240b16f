#include "sim/rules/lives.h"

#include <stdlib.h>

#include "sim/commands.h"
#include "sim/motion/motion.h"
#include "sim/planning/planning.h"
#include "sim/rules/minds.h"
#include "sim/rules/senses.h"
#include "sim/state/movements.h"
#include "sim/state/roster.h"
#include "sim/state/teams.h"
#include "space/terrain/terrain.h"

static bool find_footing(const qy_world *world, const qy_space *space, qy_point *at, double radius,
                         qy_error *error) {
  qy_node node = qy_space_open_node(space, *at);
  const qy_space *map = qy_space_map(space);
  qy_node cell = node == QY_NO_NODE && qy_cells_of(map) ? map->kind->node_at(map, *at) : QY_NO_NODE;
  if (cell != QY_NO_NODE && qy_terrain_of(map, cell) != QY_WALL &&
      qy_space_open_node(qy_space_origin(space), *at) == QY_NO_NODE)
    return qy_fail(error, "(%g, %g) is %s, where this agent cannot go", at->x, at->y,
                   qy_terrain_kind_at(map, qy_terrain_of(map, cell)).name);
  if (node == QY_NO_NODE)
    return qy_fail(error, "(%g, %g) is %s the %s", at->x, at->y,
                   qy_space_contains(space, *at) ? "not an open place in" : "outside", space->kind->name);
  if (!space->has_floors)
    at->z = 0;
  else
    at->z = qy_space_nearest_in(space, node, *at).z;
  if (world->motion->find_footing(space, at, radius)) return true;
  return qy_fail(error, "there is no room in the %s for a body of radius %g", space->kind->name, radius);
}

static bool take_place(qy_world *world, qy_agent *agent, qy_error *error) {
  return !world->motion->take_place || world->motion->take_place(world, agent, error);
}

static qy_agent make_agent(const qy_world *world, const qy_agent_options *options) {
  qy_id id = world->last_id + 1;
  return (qy_agent){
      .id = id,
      .alive = true,
      .body = {.at = options->at, .radius = options->radius, .speed = options->speed, .node = QY_NO_NODE},
      .facing = qy_direction(options->heading),
      .heading = options->heading,
      .turn_rate = options->turn_rate,
      .acceleration = options->acceleration,
      .mass = options->mass,
      .reach = options->reach,
      .squad = QY_NO_GROUP,
      .avoids = options->avoids,
      .breaks = options->breaks,
      .replan = (uint8_t)options->replan,
      .replan_ticks = (int32_t)qy_clamp(options->replan_seconds * world->options.rate + 0.5, 1, QY_LAST_TICK),
      .think_ticks =
          options->think_rate > 0 ? qy_period(world->options.rate, options->think_rate) : world->watch_ticks,
      .goal.team = QY_NO_GROUP,
      .weapon = options->weapon,
      .health = options->health,
      .full_health = options->health,
      .random = qy_random_stream(world->options.seed, id),
  };
}

static bool join_groups(qy_world *world, qy_agent *agent, const qy_agent_options *options, qy_error *error) {
  agent->team = qy_team_numbered(world, options->team);
  if (options->squad) agent->squad = qy_squad_numbered(world, options->squad);
  return (agent->team != QY_NO_GROUP && (!options->squad || agent->squad != QY_NO_GROUP)) ||
         qy_out_of_memory(error);
}

static bool can_start(qy_brain *brain, const char *state, qy_error *error) {
  if (!brain) return qy_fail(error, "an agent with no brain cannot start in the state '%s'", state);
  qy_mind *trial = qy_mind_new(brain, state, NULL, error);
  qy_mind_release(trial);
  return trial != NULL;
}

// Finds it a place on the ground of its movement, and a navigator there.
static bool make_welcome(qy_world *world, qy_agent *made, qy_agent_options *options, qy_error *error) {
  qy_space *space = qy_planner_ground_for(world, options->movement, error);
  bool done = space && find_footing(world, space, &options->at, options->radius, error);
  if (done) *made = make_agent(world, options);
  done = done && join_groups(world, made, options, error) &&
         qy_enrol_movement(world, made, options->movement, error) &&
         qy_planner_admit(world, made, space, options, error);
  qy_space_release(space);
  if (!done) return false;
  if (!take_place(world, made, error)) return qy_planner_dismiss(world, made), false;
  made->was = qy_flat(made->body.at);
  return true;
}

qy_id qy_world_spawn(qy_world *world, const qy_agent_options *options, qy_error *error) {
  qy_agent_options settled = *options;
  if (world->agents.count - world->departed >= QY_MOST_AGENTS || world->last_id >= QY_LAST_AGENT_ID)
    return qy_fail(error, "a world holds at most %d agents", QY_MOST_AGENTS);
  if (!qy_agent_options_settle(&settled, error) ||
      (settled.state && !can_start(settled.brain, settled.state, error)) ||
      !qy_space_refresh(world->space, error))
    return QY_NOBODY;
  // With room for all among the departed, leaving cannot fail.
  if (!qy_reserve(&world->rules->departed, world->agents.count + 1)) return qy_out_of_memory(error);
  qy_agent made;
  if (!make_welcome(world, &made, &settled, error)) return QY_NOBODY;
  qy_agent *agent = qy_roster_add(world, &made);
  if (!agent) return qy_planner_dismiss(world, &made), qy_out_of_memory(error);
  world->last_id++;
  world->teams.items[agent->team].joined = true;
  if (qy_agent_set_sight(world, agent, settled.watches ? &settled.sight : NULL, error) &&
      qy_agent_set_hearing(world, agent, settled.hearing, error) &&
      qy_agent_set_brain(world, agent, settled.brain, settled.state, error))
    return made.id;
  qy_world_remove(world, agent);
  return QY_NOBODY;
}

void qy_world_dismiss(qy_world *world, qy_agent *agent) {
  qy_rules *rules = world->rules;
  if (agent->mind) qy_mind_count_time(agent->mind), agent->mind->dead = true;
  qy_agent_stop(world, agent);
  qy_planner_dismiss(world, agent);
  qy_agent_strip(agent);
  agent->alive = false;
  agent->departed_tick = world->tick;
  agent->body.velocity = (qy_vec){0, 0};
  world->teams.items[agent->team].departed_distance += agent->travelled;
  world->teams.items[agent->team].lists_departed = true;
  world->departed++;
  rules->departed.items[rules->departed.count++] = agent->id;
  rules->watchers -= qy_agent_senses(agent)->watches;
  rules->looks.departures += agent->senses != NULL;
  rules->thoughts.departures += agent->mind != NULL;
}

void qy_world_remove(qy_world *world, qy_agent *agent) {
  qy_world_dismiss(world, agent);
  if (agent->mind) agent->mind->halted = true;
  if (agent->followers > 0) qy_stop_orphans(world);
}

bool qy_world_place(qy_world *world, qy_agent *agent, qy_point at, qy_error *error) {
  qy_space *space = (qy_space *)qy_space_of(world, agent);
  if (!qy_space_refresh(space, error) || !find_footing(world, space, &at, agent->body.radius, error))
    return false;
  qy_body before = agent->body;
  agent->body.at = at;
  agent->body.node = QY_NO_NODE;
  if (!take_place(world, agent, error)) return agent->body = before, false;
  agent->was = qy_flat(agent->body.at);
  agent->body.velocity = (qy_vec){0, 0};
  world->teams.items[agent->team].indexed = false;
  qy_agent_restart_order(world, agent);
  return true;
}

bool qy_agent_set_movement(qy_world *world, qy_agent *agent, qy_movement *movement, qy_error *error) {
  if (movement == qy_agent_movement(world, agent)) return true;
  qy_agent changed = *agent;
  qy_point at = agent->body.at;
  qy_space *space = qy_planner_ground_for(world, movement, error);
  bool done =
      space &&
      (space == agent->space || world->motion->find_footing(space, &at, agent->body.radius) ||
       qy_fail(error, "there is no room in the %s for this body with that movement", space->kind->name)) &&
      qy_enrol_movement(world, &changed, movement, error) &&
      qy_planner_transfer(world, agent, space, changed.movement, error);
  qy_space_release(space);
  if (!done) return false;
  agent->movement = changed.movement;
  agent->layer = changed.layer;
  agent->body.at = at;
  agent->was = qy_flat(at);
  agent->walled_in = false;
  if (qy_moves_in_steps(world) && !take_place(world, agent, error)) agent->walled_in = true;
  world->teams.items[agent->team].indexed = false;
  qy_agent_restart_order(world, agent);
  return true;
}

// What it has done so far stays in the old team's metrics.
bool qy_agent_set_team(qy_world *world, qy_agent *agent, const char *name, qy_error *error) {
  int number = qy_team_numbered(world, name);
  if (number == QY_NO_GROUP) return qy_out_of_memory(error);
  if (number == agent->team) return true;
  qy_team *old = &world->teams.items[agent->team], *team = &world->teams.items[number];
  if (agent->mind) qy_mind_count_time(agent->mind);
  old->departed_distance += agent->travelled;
  team->departed_distance -= agent->travelled;
  team->joined = true;
  team->looks_out |= old->looks_out;
  agent->team = number;
  world->teams_listed = false;
  return true;
}

bool qy_forget_departed(qy_world *world, qy_error *error) {
  qy_rules *rules = world->rules;
  for (size_t i = rules->departed.count; i-- > 0;) {
    qy_agent *agent = qy_world_recall(world, rules->departed.items[i]);
    if (agent && world->tick - agent->departed_tick < qy_ticks_remembered(world)) continue;
    if (agent && rules->host.forget_agent) rules->host.forget_agent(world, agent);
    if (agent && !qy_agent_retire_mind(world, agent, error)) return false;
    rules->departed.items[i] = rules->departed.items[--rules->departed.count];
  }
  qy_drop_retired_minds(rules);
  return true;
}

bool qy_enrol_restored(qy_world *world) {
  qy_rules *rules = world->rules;
  if (!qy_reserve(&rules->departed, world->agents.count)) return false;
  for (size_t i = 0; i < world->agents.count; i++) {
    const qy_agent *agent = &world->agents.items[i];
    qy_prefetch_member(world, i, senses);
    qy_prefetch_member(world, i, planning);
    if (i + 4 < world->agents.count) qy_prefetch_senses(agent + 4);
    if (!agent->alive) rules->departed.items[rules->departed.count++] = agent->id;
    if (!qy_enrol_watcher(world, agent)) return false;
  }
  return true;
}
