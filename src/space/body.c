#include "space/body.h"

// Bodies stop this far short of a wall, so that rounding never leaves one inside it.
#define SKIN 1e-7

static qy_vec floor_normal(qy_vec from, qy_vec to) {
  qy_vec along = qy_sub(to, from);
  return qy_scale((qy_vec){-along.y, along.x}, 1 / qy_length(along));
}

typedef struct sweep {
  qy_vec at, step;
  double radius;
  qy_box box;    // holds all that the disc could touch
  double share;  // of the step that can be made before the first contact
  qy_vec normal; // of that contact
} sweep;

static void touch(sweep *self, double share, qy_vec normal) {
  if (share >= self->share || qy_dot(self->step, normal) > -1e-14) return;
  self->share = share;
  self->normal = normal;
}

static void sweep_corner(sweep *self, qy_vec corner) {
  qy_vec away = qy_sub(self->at, corner);
  double closing = -qy_dot(away, self->step), pace = qy_dot(self->step, self->step);
  double discriminant = closing * closing - pace * (qy_dot(away, away) - self->radius * self->radius);
  if (closing <= 0 || discriminant <= 0) return;
  double share = (closing - sqrt(discriminant)) / pace;
  touch(self, share, qy_scale(qy_add(away, qy_scale(self->step, share)), 1 / self->radius));
}

static void sweep_wall(void *context, qy_vec from, qy_vec to) {
  sweep *self = context;
  // Added up to make one branch, since none of the four could be predicted.
  int sides_missed = (qy_max(from.x, to.x) < self->box.low.x) + (qy_min(from.x, to.x) > self->box.high.x) +
                     (qy_max(from.y, to.y) < self->box.low.y) + (qy_min(from.y, to.y) > self->box.high.y);
  if (sides_missed) return;
  qy_vec away = qy_sub(self->at, qy_nearest_on_segment(self->at, from, to));
  double distance = qy_length(away);
  if (distance <= self->radius + SKIN / 2) {
    if (distance > 0) touch(self, 0, qy_scale(away, 1 / distance));
    return;
  }
  qy_vec normal = floor_normal(from, to), along = qy_sub(to, from);
  double gap = qy_dot(qy_sub(self->at, from), normal) - self->radius, closing = -qy_dot(self->step, normal);
  if (gap > 0 && closing > gap) {
    double reach = qy_dot(qy_sub(qy_add(self->at, qy_scale(self->step, gap / closing)), from), along);
    if (reach >= 0 && reach <= qy_dot(along, along)) touch(self, gap / closing, normal);
  }
  sweep_corner(self, from);
  sweep_corner(self, to);
}

static void slide_a_little(const qy_space *space, qy_point *at, qy_vec step, double radius) {
  enum { MOST_CONTACTS = 4 };
  qy_point here = *at;
  qy_vec intended = step;
  for (int contact = 0; contact < MOST_CONTACTS && qy_dot(step, intended) > 1e-18; contact++) {
    qy_box path = qy_box_with((qy_box){qy_flat(here), qy_flat(here)}, qy_add(qy_flat(here), step));
    sweep swept = {qy_flat(here), step, radius + SKIN, qy_box_widened(path, radius + 1e-4), 1, {0, 0}};
    space->kind->each_wall(space, here, swept.radius + qy_length(step), sweep_wall, &swept);
    here = qy_stepped(space, here, qy_scale(step, swept.share));
    step = qy_scale(qy_sub(step, qy_scale(swept.normal, qy_dot(step, swept.normal))), 1 - swept.share);
  }
  if (space->kind->is_clear(space, here, here, radius)) *at = here;
}

bool qy_slide(const qy_space *space, qy_point *at, qy_vec step, double radius) {
  qy_point to = qy_stepped(space, *at, step);
  if (space->kind->is_clear(space, *at, to, radius)) {
    *at = to;
    return true;
  }
  // Short pieces keep the walls to be tested few.
  int pieces = 1 + (int)qy_min(qy_length(step), 4096);
  for (int piece = 0; piece < pieces; piece++)
    slide_a_little(space, at, qy_scale(step, 1.0 / pieces), radius);
  return false;
}

typedef struct room_search {
  const qy_space *space;
  qy_point origin, best, pushed;
  double radius, best_distance;
} room_search;

static void push_off_wall(void *context, qy_vec from, qy_vec to) {
  room_search *self = context;
  qy_vec at = qy_flat(self->pushed), away = qy_sub(at, qy_nearest_on_segment(at, from, to));
  double distance = qy_length(away);
  if (distance >= self->radius || qy_cross(qy_sub(to, from), qy_sub(at, from)) < 0) return;
  qy_vec outwards = distance > 1e-9 ? qy_scale(away, 1 / distance) : floor_normal(from, to);
  self->pushed = qy_shifted(self->pushed, qy_scale(outwards, self->radius + SKIN - distance));
}

static bool accept_if_free(room_search *self, qy_point place) {
  const qy_space *space = self->space;
  if (!space->kind->is_clear(space, place, place, self->radius)) return false;
  double distance = qy_distance(self->origin, place);
  if (distance < self->best_distance) self->best = place, self->best_distance = distance;
  return true;
}

static void try_place(room_search *self, qy_point place) {
  enum { PUSHES = 4 };
  const qy_space *space = self->space;
  qy_node node = qy_space_open_node(space, place);
  if (node == QY_NO_NODE) return;
  self->pushed = place;
  for (int push = 0; push < PUSHES; push++) {
    space->kind->each_wall(space, self->pushed, 2 * self->radius, push_off_wall, self);
    if (accept_if_free(self, self->pushed)) return;
  }
  accept_if_free(self, space->kind->point_of(space, node)); // a body as wide as its cell fits only there
}

static void try_beside_wall(void *context, qy_vec from, qy_vec to) {
  room_search *self = context;
  qy_vec inset = qy_scale(qy_sub(to, from), 1e-6); // stays off the corners, which belong to two cells
  qy_vec nearest = qy_nearest_on_segment(qy_flat(self->origin), qy_add(from, inset), qy_sub(to, inset));
  if (qy_length(qy_sub(nearest, qy_flat(self->origin))) - self->radius >= self->best_distance) return;
  qy_vec place = qy_add(nearest, qy_scale(floor_normal(from, to), qy_min(self->radius, 1e-3)));
  try_place(self, (qy_point){place.x, place.y, self->origin.z});
}

static bool move_to_nearest_node(const qy_space *space, qy_point *at, double range) {
  qy_point origin = *at;
  bool found = false;
  for (qy_node node = 0; node < space->node_count; node++) {
    qy_point place = space->kind->point_of(space, node);
    if (!space->kind->is_open(space, node) || qy_distance(origin, place) >= range) continue;
    range = qy_distance(origin, place);
    *at = place;
    found = true;
  }
  return found;
}

bool qy_make_room(const qy_space *space, qy_point *at, double radius, double range) {
  if (!space->kind->each_wall)
    return qy_space_open_node(space, *at) != QY_NO_NODE || move_to_nearest_node(space, at, range);
  if (space->kind->is_clear(space, *at, *at, radius)) return true;
  room_search search = {.space = space, .origin = *at, .radius = radius, .best_distance = range};
  try_place(&search, *at);
  double farthest = qy_min(range, qy_length(qy_sub(space->bounds.high, space->bounds.low)));
  for (int doubling = 0; doubling < 40; doubling++) {
    double reach = ldexp(1 + radius, doubling);
    space->kind->each_wall(space, *at, reach, try_beside_wall, &search);
    if (reach >= qy_min(search.best_distance, farthest)) break;
  }
  if (search.best_distance < range) *at = search.best;
  return search.best_distance < range;
}
