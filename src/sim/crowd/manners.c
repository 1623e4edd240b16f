// How bodies behave within one another's personal space.
//
// Of two who go the same way, the one behind keeps its distance, which forms queues and lets no pressure
// build. Of two who meet, one has the right of way, and the other steps aside and passes the push on to those
// round it. Between equals the right goes by where they are bound, so that whole streams agree on it. One who
// stands makes room for a friend who walks, unless they gather at one place.
// Manners look no further than the next body. What they cannot settle is left to traffic/.
#include "sim/crowd/scene.h"
#include "sim/crowd/settling.h"
#include "sim/crowd/traffic/lane.h"

#define EASING 15.0   // the share of an intrusion that is undone in a second; at most a third in a tick
#define AGILITY 30.0  // how quickly a crowded body takes up a new velocity, as a share in a second
#define QUEUE_GAP 0.6 // as a share of the personal space
#define OPEN_GAP 1.5  // the same, behind someone who walks on freely with nobody else near

// How many bodies a push passes through.
enum { PUSH_REACH = 4 };

typedef struct manners {
  const qy_scene *scene;
  const qy_mover *self;
  qy_verdict *verdict;
  qy_vec velocity, push, ahead;
  double easing, drive; // `drive` is how much of its own wish is left to it
} manners;

static void push_by(manners *self, qy_vec direction, double speed) {
  self->push = qy_add(self->push, qy_scale(direction, speed));
}

// Takes from the velocity what would close on a neighbour faster than the gap between them allows.
static void queue_behind(manners *self, const qy_neighbour *other, double space) {
  const qy_mover *them = other->mover;
  bool is_open_road = self->scene->count == 1 && them->stance == QY_WALKING &&
                      qy_dot(self->ahead, qy_widen(them->velocity)) > them->speed / 2;
  double wanted_gap = is_open_road ? OPEN_GAP : QUEUE_GAP;
  double receding = qy_dot(qy_widen(them->velocity), other->towards);
  double excess = qy_dot(self->velocity, other->towards) - qy_max(receding, 0) -
                  (other->gap - wanted_gap * space) * self->easing;
  if (excess > 0) self->velocity = qy_sub(self->velocity, qy_scale(other->towards, excess));
  if (them->speed > 0 && qy_dot(self->ahead, other->towards) > 0)
    self->verdict->waited = fminf(self->verdict->waited, them->waited);
}

// Keeps right, unless the other is already well over on that side.
static void go_round(manners *self, const qy_neighbour *other, double strength) {
  if (qy_dot(self->ahead, other->towards) <= 0 || other->gap * other->gap > self->self->squared_way) return;
  double side = qy_dot(qy_right_of(self->ahead), other->towards) > 0.3 ? -1 : 1;
  push_by(self, qy_right_of(other->towards),
          side * qy_min(qy_length(qy_widen(self->self->wish)), self->self->speed) * strength);
}

// In a passage too narrow to pass in, it is for the traffic phase to say who backs out.
static bool may_back_away(const manners *self, const qy_neighbour *other) {
  const qy_mover *mover = self->self;
  return qy_has_room_to_pass(qy_space_of_scene(self->scene),
                             (qy_point){mover->at.x, mover->at.y, mover->height}, self->ahead, mover->radius,
                             other->mover->radius);
}

static void give_way(manners *self, const qy_neighbour *other, double closeness) {
  const qy_mover *them = other->mover;
  qy_vec side = qy_right_of(qy_unit(qy_widen(them->wish))), away = qy_scale(other->towards, -1);
  push_by(self, side, (qy_dot(side, away) > 0.3 ? 1.0 : -1.0) * self->self->speed * closeness);
  self->verdict->waited = fminf(self->verdict->waited, them->waited);
  if (qy_travels(self->self) && them->urgency <= self->self->urgency && !may_back_away(self, other)) return;
  push_by(self, away, self->self->speed * closeness);
  self->drive = qy_min(self->drive, 1 - closeness);
  self->verdict->pushed = PUSH_REACH;
}

static void pass_push_on(manners *self, const qy_neighbour *other, double closeness) {
  push_by(self, other->towards, -self->self->speed * closeness);
  self->drive = qy_min(self->drive, 1 - closeness);
  self->verdict->waited = fminf(self->verdict->waited, other->mover->waited);
  if (other->mover->pushed - 1 > self->verdict->pushed) self->verdict->pushed = other->mover->pushed - 1;
}

static bool has_right_of_way(const qy_mover *a, const qy_mover *b) {
  if (a->stance != b->stance) return a->stance > b->stance;
  if (a->urgency != b->urgency) return a->urgency > b->urgency;
  if (a->mass != b->mass) return a->mass > b->mass;
  qy_vec apart = qy_add(qy_sub(a->at, b->at), qy_sub(qy_widen(a->to_goal), qy_widen(b->to_goal)));
  double lead = apart.x + 0.375 * apart.y;
  return fabs(lead) > 1e-2 ? lead > 0 : a->id < b->id;
}

static bool are_opposed(const qy_mover *a, const qy_mover *b) {
  if (a->goal && a->goal == b->goal) // mates converge, but one that was pushed astray may be coming back
    return qy_dot(qy_widen(a->wish), qy_widen(b->wish)) < -0.7 * a->speed * b->speed &&
           a->waited + b->waited > 1;
  return qy_dot(qy_widen(a->to_goal), qy_widen(b->to_goal)) < 0 ||
         qy_dot(qy_widen(a->wish), qy_widen(b->wish)) < 0;
}

static bool is_in_way_of(const qy_neighbour *other) {
  return qy_dot(qy_widen(other->mover->wish), other->towards) < 0;
}

// Bodies can wedge in an arch or a bend, each pressing on another. Lots drawn twice a second shake them
// loose: the losers step back from everyone.
static bool loses_draw(const qy_world *world, const qy_mover *self) {
  if (self->waited < 1 || self->stance == QY_STEERED) return false;
  return qy_hash((uint64_t)(world->tick / qy_world_ticks(world, 0.5)), self->id) % 3 == 0;
}

static void step_back(manners *self, const qy_neighbour *other, double closeness) {
  push_by(self, other->towards, -self->self->speed * closeness / 2);
  self->drive = 0;
  self->verdict->pushed = PUSH_REACH;
}

static void meet_traveller(manners *self, const qy_neighbour *other, double space, double closeness) {
  const qy_mover *mover = self->self, *them = other->mover;
  if (them->urgency > mover->urgency && is_in_way_of(other)) {
    give_way(self, other, closeness);
    return;
  }
  if (them->pushed > mover->pushed && them->urgency >= mover->urgency &&
      qy_dot(qy_widen(mover->wish), qy_widen(them->wish)) >= 0) {
    pass_push_on(self, other, closeness);
    return;
  }
  if (are_opposed(mover, them)) {
    bool wins = has_right_of_way(mover, them), blocks = is_in_way_of(other);
    if (!wins && blocks)
      give_way(self, other, closeness);
    else if (wins && blocks)
      go_round(self, other, closeness / 2);
    else if (!wins)
      queue_behind(self, other, space);
    return;
  }
  self->verdict->squeeze -= (float)(qy_dot(qy_right_of(self->ahead), other->towards) * closeness);
  double lead = qy_dot(other->towards, qy_add(self->ahead, qy_unit(qy_widen(them->wish))));
  if (lead < 0 || (lead == 0 && them->id > mover->id)) {
    push_by(self, other->towards, -qy_max(QUEUE_GAP / 2 * space - other->gap, 0) * self->easing);
    return;
  }
  queue_behind(self, other, space);
  // Two abreast can wedge in a gap, unless the one behind stops pressing and steps back.
  double wedged = qy_clamp(2 - 2 * other->gap / (QUEUE_GAP * space), 0, 1);
  if (wedged == 0 ||
      qy_dot(qy_widen(them->velocity), qy_widen(them->wish)) > 0.25 * them->speed * them->speed)
    return;
  self->drive = qy_min(self->drive, 1 - wedged);
  push_by(self, qy_add(other->towards, self->ahead), -wedged * mover->speed / 4);
}

// Off to whichever side of the other it is on already.
static void slide_along(manners *self, const qy_neighbour *other, double strength) {
  if (qy_dot(self->ahead, other->towards) <= 0) return;
  double side = qy_dot(qy_right_of(self->ahead), other->towards) > 0 ? -1 : 1;
  push_by(self, qy_right_of(other->towards), side * self->self->speed * strength);
}

static bool has_settled_before(const qy_mover *stander, const qy_mover *walker) {
  return stander->settled && stander->goal == walker->goal;
}

static bool makes_room_for(const qy_mover *stander, const qy_mover *walker) {
  return stander->stance == QY_STANDING && stander->team == walker->team && stander->mass <= walker->mass;
}

// A detour has been planned round those who stand, and may pass them with no room to spare.
static void meet_bystander(manners *self, const qy_neighbour *other, double space, double closeness) {
  const qy_mover *mover = self->self, *them = other->mover;
  if (has_settled_before(them, mover)) {
    self->verdict->behind_settled |= qy_dot(self->ahead, other->towards) > 0;
    self->verdict->waited = 0;
    queue_behind(self, other, space);
    double room = qy_gathering_radius(self->scene->world->crowd, mover->goal);
    if (qy_length(qy_widen(mover->to_goal)) > room) slide_along(self, other, 0.6 * closeness);
  } else if (makes_room_for(them, mover) && !mover->on_detour)
    go_round(self, other, closeness);
}

static void stand_by(manners *self, const qy_neighbour *other, double space, double closeness) {
  const qy_mover *mover = self->self, *them = other->mover;
  bool obliges = makes_room_for(mover, them);
  if (obliges && qy_travels(them) && is_in_way_of(other) && !has_settled_before(mover, them))
    give_way(self, other, closeness);
  else if (obliges && them->pushed > mover->pushed + 1)
    pass_push_on(self, other, closeness);
  else if (other->gap < (obliges ? 0.2 * space : -1e-6) &&
           (mover->stance != QY_FIRM || them->stance == QY_FIRM))
    push_by(self, other->towards, (other->gap - 0.3 * space) * self->easing);
}

qy_vec qy_mind_manners(const qy_scene *scene, qy_verdict *verdict) {
  const qy_mover *mover = scene->self;
  manners self = {scene,
                  mover,
                  verdict,
                  verdict->velocity,
                  .ahead = qy_unit(verdict->velocity),
                  .drive = 1,
                  .easing = qy_min(EASING, scene->world->options.rate / 3)};
  bool steps_back = loses_draw(scene->world, mover);
  for (int i = scene->count; i-- > 0;) { // the nearest has the last word
    const qy_neighbour *other = &scene->near[i];
    double space = QY_PERSONAL_SPACE * (mover->radius + other->mover->radius);
    if (other->gap >= space) continue;
    double closeness = qy_min(1.5 * (1 - other->gap / space), 1);
    verdict->crowded = true;
    if (!qy_travels(mover))
      stand_by(&self, other, space, closeness);
    else if (mover->stance == QY_STEERED)
      continue;
    else if (steps_back)
      step_back(&self, other, closeness);
    else if (qy_travels(other->mover))
      meet_traveller(&self, other, space, closeness);
    else
      meet_bystander(&self, other, space, closeness);
  }
  if (mover->settled && verdict->crowded)
    self.push = qy_add(self.push, qy_gathering_drift(scene->world->crowd, mover));
  qy_vec polite = qy_add(qy_scale(self.velocity, self.drive), self.push);
  if (!verdict->crowded || mover->stance == QY_STEERED || (polite.x == 0 && polite.y == 0)) return polite;
  // Some of the last tick's velocity is kept, or bodies in a crush would shiver.
  double kept = qy_max(1 - AGILITY * scene->world->step, 0);
  return qy_add(qy_scale(polite, 1 - kept), qy_scale(qy_widen(mover->velocity), kept));
}
