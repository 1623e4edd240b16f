#include "sim/crowd/traffic/detours.h"

#include "sim/crowd/settling.h"
#include "sim/crowd/traffic/roles.h"

// For each cell walked through a body.
#define THROUGH_A_FRIEND 1.5
#define THROUGH_A_JAM 2.5

typedef struct trip {
  const qy_world *world;
  const qy_agent *agent;
  qy_point end;
  double range; // any place so near the end will do
} trip;

static bool stands(const qy_world *world, const qy_agent *agent) {
  return !qy_travels(qy_mover_of(world, agent));
}

static double price_standers(void *context, const qy_agent *other) {
  const trip *self = context;
  const qy_agent *agent = self->agent;
  if (other->id == agent->traffic.blocker || other->id == agent->goal.target) return INFINITY;
  if (qy_walks_through(agent, other) || !stands(self->world, other)) return 0;
  bool makes_room = qy_mover_of(self->world, other)->stance == QY_STANDING && other->team == agent->team;
  return makes_room ? THROUGH_A_FRIEND : INFINITY;
}

static double price_jams(void *context, const qy_agent *other) {
  const trip *self = context;
  if (qy_walks_through(self->agent, other)) return 0;
  if (qy_mover_of(self->world, other)->stance == QY_FIRM) return INFINITY;
  return stands(self->world, other) ? THROUGH_A_FRIEND : other->traffic.delay > 0.25 ? THROUGH_A_JAM : 0;
}

static double forbid_all(void *context, const qy_agent *other) {
  (void)context, (void)other;
  return INFINITY;
}

static double finish_at_end(void *context, qy_point *place) {
  const trip *self = context;
  double distance = qy_distance(*place, self->end);
  if (!qy_share_a_floor(place->z, self->end.z, self->agent->body.radius)) return INFINITY;
  const qy_space *space = qy_space_of(self->world, self->agent);
  if (distance <= self->range) return space->kind->is_clear(space, *place, self->end, 0) ? 0 : INFINITY;
  *place = qy_shifted(*place, qy_scale(qy_between(*place, self->end), 1 - self->range / distance));
  return 0;
}

static double finish_in_reach(void *context, qy_point *place) {
  const trip *self = context;
  return qy_bring_into_reach(self->world, self->agent, place) ? 0 : INFINITY;
}

static qy_local_query query_for(trip *self, int most_nodes, double (*price)(void *, const qy_agent *)) {
  return (qy_local_query){.agent = self->agent,
                          .most_nodes = most_nodes,
                          .target = self->end,
                          .range = self->range,
                          .price = price,
                          .finish = finish_at_end,
                          .context = self};
}

static bool set_off(qy_warden *warden, qy_agent *agent, const qy_local_query *query,
                    qy_detour_purpose purpose) {
  qy_lane way;
  return isfinite(qy_search_locally(warden, query, &way)) && way.count > 1 &&
         qy_begin_detour(warden, agent, purpose, &way);
}

static bool is_taken(qy_warden *warden, trip *self, qy_point place) {
  qy_bodies_near(warden, self->agent, place, place, -2e-6);
  for (size_t i = 0; i < warden->near.count; i++)
    if (isinf(price_standers(self, warden->near.items[i]))) return true;
  return false;
}

// The farthest point of the lane that nobody stands on. Gives false when that is not beyond the blocker.
static bool choose_end(qy_warden *warden, trip *self, const qy_lane *lane) {
  const double stride = 0.25;
  double length = qy_lane_length(lane);
  for (int step = 0; length - step * stride > 2 * self->agent->body.radius || step == 0; step++) {
    self->end = qy_lane_point_after(lane, length - step * stride);
    if (!is_taken(warden, self, self->end)) return true;
  }
  return false;
}

bool qy_go_round_standers(qy_warden *warden, qy_agent *agent, int effort) {
  enum { FEWEST_NODES = 150, EFFORT_OF_FINE_LATTICE = 2 };
  const qy_world *world = warden->world;
  const qy_goal *goal = &agent->goal;
  bool keeps_close = goal->kind == QY_GOAL_PATH || (effort == 0 && !agent->route.direct);
  double length = keeps_close ? (2 + 6 * agent->body.radius) * (1 << effort) : 32;
  qy_lane lane;
  qy_route_ahead(world, agent, length, &lane);
  trip self = {world, agent, goal->place, goal->gap};
  bool sees_end =
      qy_lane_length(&lane) < length - 1e-6 && (agent->route.direct || !agent->route.path.truncated);
  const qy_obstacle *obstacle = qy_standing_obstacle(world, goal->target);
  bool seeks_reach = goal->kind == QY_GOAL_QUARRY && sees_end;
  if (seeks_reach) {
    self.end = obstacle ? obstacle->centre : qy_target_body(world, agent).at;
    self.range = qy_standoff(world, agent) + (obstacle ? obstacle->radius : 0);
    if (obstacle && effort < EFFORT_OF_FINE_LATTICE) effort = EFFORT_OF_FINE_LATTICE; // its far side is far
  } else if (!sees_end || goal->gap == 0) {
    self.range = agent->body.radius;
    if (!choose_end(warden, &self, &lane)) return false;
  }
  int fine_effort = effort < EFFORT_OF_FINE_LATTICE ? effort : EFFORT_OF_FINE_LATTICE;
  qy_local_query query = query_for(&self, FEWEST_NODES << 2 * fine_effort, price_standers);
  if (seeks_reach) query.finish = finish_in_reach;
  if (effort > fine_effort) query.coarseness = 2, query.most_nodes <<= effort - fine_effort;
  return set_off(warden, agent, &query, QY_ROUND_BODIES);
}

// The crowd at its own goal is no jam, so the search ends short of that.
bool qy_go_round_jam(qy_warden *warden, qy_agent *agent) {
  enum { MOST_NODES = 500 };
  const double farthest = 24, nearest = 4, worth_while = 0.85, most_pushing = 16;
  const qy_world *world = warden->world;
  double gathering =
      qy_gathering_radius(world->crowd, agent->goal.final ? qy_mover_of(world, agent)->goal : 0);
  double length = qy_min(farthest, qy_route_remaining(agent) - 1.5 * gathering - 2);
  if (length < nearest) return false;
  qy_lane lane;
  qy_route_ahead(world, agent, length, &lane);
  if (qy_lane_length(&lane) < nearest) return false;
  trip self = {world, agent, lane.points[lane.count - 1], 2};
  qy_local_query query = query_for(&self, MOST_NODES, price_jams);
  query.coarseness = 2;
  query.bound = (qy_price_lane(warden, &query, &lane) - self.range) * worth_while;
  if (query.bound <= qy_distance(agent->body.at, self.end)) return false;
  // Going round a queue only to push in at its head would get nobody through sooner.
  query.most_extra = most_pushing * agent->body.radius;
  double cost = qy_search_locally(warden, &query, &lane);
  return isfinite(cost) && lane.count > 1 && cost - qy_lane_length(&lane) < query.most_extra &&
         qy_begin_detour(warden, agent, QY_ROUND_BODIES, &lane);
}

bool qy_go_back_to_post(qy_warden *warden, qy_agent *agent) {
  enum { MOST_NODES = 1500 };
  trip self = {warden->world, agent, agent->goal.place, agent->goal.gap};
  qy_bodies_near(warden, agent, self.end, self.end, -2e-6);
  qy_local_query query = query_for(&self, MOST_NODES, forbid_all);
  return (self.range > 0 || !warden->near.count) && set_off(warden, agent, &query, QY_BACK_TO_POST);
}
