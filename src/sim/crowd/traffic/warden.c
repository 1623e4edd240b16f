// The search is A* over a lattice of points that is laid on the ground as it spreads. A point that is too
// near a wall stands for where the body ends up when it slides towards it, as in hybrid A* (Dolgov and
// others, 2008). So the lattice bends to fit any passage that the body fits, on every kind of space.
#include "sim/crowd/traffic/warden.h"

#include "base/memory.h"
#include "sim/crowd/movers.h"
#include "space/body.h"

void qy_warden_free(qy_warden *warden) {
  if (!warden) return;
  qy_free(warden->yielders.items);
  qy_free(warden->near.items);
  qy_free(warden->nodes.items);
  qy_free(warden->slots.items);
  qy_free(warden->open.items);
  qy_free(warden);
}

// ---- Bodies near a line ----

typedef struct sweep {
  qy_warden *warden;
  const qy_agent *agent;
  qy_point from, to;
  double radius;
} sweep;

static bool keep_those_swept(void *context, const uint32_t *indexes, int count) {
  const sweep *self = context;
  qy_warden *warden = self->warden;
  for (int i = 0; i < count; i++) {
    const qy_mover *body = qy_mover_of(warden->world, &warden->world->agents.items[indexes[i]]);
    double radii = self->radius + body->radius;
    if (body->id != self->agent->id && body->layer == self->agent->layer &&
        qy_segment_distance_squared(body->at, qy_flat(self->from), qy_flat(self->to)) <= radii * radii &&
        qy_share_a_floor(self->from.z, body->height, radii) &&
        !qy_push(&warden->near, &warden->world->agents.items[indexes[i]]))
      warden->out_of_memory = true;
  }
  return true;
}

void qy_bodies_near(qy_warden *warden, const qy_agent *agent, qy_point from, qy_point to, double slack) {
  const qy_world *world = warden->world;
  qy_vec middle = qy_sub(qy_scale(qy_add(qy_flat(from), qy_flat(to)), 0.5), world->space->bounds.low);
  sweep self = {warden, agent, from, to, agent->body.radius + slack + 1e-6};
  qy_footprint disc = {.x = (float)middle.x,
                       .y = (float)middle.y,
                       .reach = (float)((self.radius + qy_distance(from, to) / 2) * 1.0001)};
  warden->near.count = 0;
  qy_neighbours_visit(&world->crowd->neighbours, &disc, keep_those_swept, &self);
}

// ---- Pricing a step ----

typedef struct priced_body {
  qy_vec at;
  double radii, price;
} priced_body;

enum { MOST_BODIES = 48 };

typedef struct surroundings {
  int count;
  priced_body bodies[MOST_BODIES];
} surroundings;

// Gives false in a heap of bodies, which is not worth searching.
static bool survey(qy_warden *warden, const qy_local_query *query, qy_point from, qy_point to, double slack,
                   surroundings *near) {
  qy_bodies_near(warden, query->agent, from, to, slack);
  near->count = 0;
  for (size_t i = 0; i < warden->near.count; i++) {
    const qy_agent *other = warden->near.items[i];
    double price = query->price(query->context, other);
    if (price == 0) continue;
    if (near->count == MOST_BODIES) return false;
    qy_vec at = other == query->backs_off ? query->backed_off : qy_flat(other->body.at);
    near->bodies[near->count++] =
        (priced_body){at, query->agent->body.radius + other->body.radius - 1e-6, price};
  }
  return true;
}

// The highest price among the bodies that a step touches. It may always leave one that it overlaps already.
static double price_of_step(const surroundings *near, qy_vec from, qy_vec to) {
  double price = 0;
  for (const priced_body *body = near->bodies; body < near->bodies + near->count; body++)
    if (body->price > price && qy_segment_distance_squared(body->at, from, to) < body->radii * body->radii &&
        (isfinite(body->price) || qy_dot(qy_sub(to, from), qy_sub(body->at, from)) > 0))
      price = body->price;
  return price;
}

static double cost_of_step(const qy_space *space, const surroundings *near, qy_point from, qy_point to) {
  double price = price_of_step(near, qy_flat(from), qy_flat(to));
  if (isinf(price)) return price;
  double terrain = space->uniform ? 1 : qy_space_terrain_at(space, to) / qy_cost_to_length(space->least_rate);
  return qy_distance(from, to) * (terrain + price);
}

double qy_price_lane(qy_warden *warden, const qy_local_query *query, const qy_lane *lane) {
  const double stride = 0.5;
  double cost = 0;
  surroundings near;
  for (int i = 1; i < lane->count; i++) {
    qy_vec leg = qy_between(lane->points[i - 1], lane->points[i]);
    int steps = 1 + qy_floor(qy_length(leg) / stride);
    qy_point from = lane->points[i - 1];
    for (int step = 1; step <= steps; step++, warden->work++) {
      qy_point to = qy_shifted(lane->points[i - 1], qy_scale(leg, (double)step / steps));
      if (!survey(warden, query, from, to, 0, &near)) return INFINITY;
      cost += cost_of_step(qy_space_of(warden->world, query->agent), &near, from, to);
      from = to;
    }
  }
  return cost;
}

// ---- The search ----

typedef struct search {
  qy_warden *warden;
  const qy_local_query *query;
  const qy_space *space;
  double spacing, radius;
  double best; // the cost of the best end so far
  uint32_t last;
  qy_point end;
  bool slides;
} search;

enum { NO_PARENT = -1 };

static uint32_t *slot_of(const qy_warden *warden, uint64_t key) {
  size_t mask = warden->slots.count - 1, slot = (size_t)qy_scramble(key) & mask;
  while (warden->slots.items[slot] && warden->nodes.items[warden->slots.items[slot] - 1].key != key)
    slot = (slot + 1) & mask;
  return &warden->slots.items[slot];
}

// Keeps the table at most half full, with room for one more node's neighbours.
static bool make_room(qy_warden *warden) {
  enum { NEIGHBOURS = 9, FEWEST_SLOTS = 256 };
  size_t needed = warden->nodes.count + NEIGHBOURS;
  if (!qy_reserve(&warden->nodes, needed) || !qy_reserve(&warden->open, warden->open.count + NEIGHBOURS))
    return false;
  if (2 * needed <= warden->slots.count) return true;
  size_t slots = warden->slots.count ? 4 * warden->slots.count : FEWEST_SLOTS;
  if (!qy_reserve(&warden->slots, slots)) return false;
  warden->slots.count = slots;
  memset(warden->slots.items, 0, slots * sizeof *warden->slots.items);
  for (uint32_t i = 1; i < warden->nodes.count; i++) *slot_of(warden, warden->nodes.items[i].key) = i + 1;
  return true;
}

static double estimate(const search *self, qy_point from) {
  return isinf(self->query->range) ? 0
                                   : qy_max(qy_distance(from, self->query->target) - self->query->range, 0);
}

static void open_node(search *self, uint32_t index) {
  const qy_local_node *node = &self->warden->nodes.items[index];
  double total = qy_min(node->cost + estimate(self, node->at), 1e12);
  qy_heap_push(&self->warden->open, (qy_heap_entry){(int64_t)(total * 4096), ~index, index}); // there is room
}

// Reaches a node from its parent, or makes it. `slot` is its place in the table.
static void reach(search *self, const surroundings *near, uint32_t parent, uint32_t *slot, uint64_t key,
                  qy_point to) {
  qy_warden *warden = self->warden;
  const qy_local_node *from = &warden->nodes.items[parent],
                      *known = *slot ? &warden->nodes.items[*slot - 1] : NULL;
  if (known) to = known->at;
  if (known && (known->closed || from->cost + qy_distance(from->at, to) >= known->cost - 1e-9)) return;
  double cost = from->cost + cost_of_step(self->space, near, from->at, to);
  double length = from->length + qy_distance(from->at, to), most_extra = self->query->most_extra;
  if (cost + estimate(self, to) >= self->best || (most_extra > 0 && cost - length >= most_extra)) return;
  if (known && (cost >= known->cost || !qy_can_pass(self->space, from->at, to, self->radius))) return;
  if (!known) *slot = (uint32_t)++warden->nodes.count;
  warden->nodes.items[*slot - 1] = (qy_local_node){to, key, cost, length, parent, false};
  open_node(self, *slot - 1);
}

// A point of the lattice has a second node for where a slide towards it ends, which must not displace the
// first.
static void try_neighbour(search *self, const surroundings *near, uint32_t parent, int64_t column,
                          int64_t row) {
  const double farthest_slide = 0.72; // of the spacing: every place has a point of the lattice so near
  const uint64_t after_slide = (uint64_t)1 << 48;
  qy_point from = self->warden->nodes.items[parent].at;
  qy_vec step = qy_sub((qy_vec){(double)column * self->spacing, (double)row * self->spacing}, qy_flat(from));
  uint64_t floor = self->space->has_floors ? (uint64_t)qy_floor(qy_clamp(from.z / 2, -1e9, 1e9)) : 0;
  uint64_t key = ((uint64_t)column & 0xffffff) | ((uint64_t)row & 0xffffff) << 24 | floor << 49;
  uint32_t *slot = slot_of(self->warden, key);
  qy_point wanted = *slot ? from : qy_stepped(self->space, from, step), to = wanted;
  if (!*slot && !qy_can_pass(self->space, from, wanted, self->radius)) {
    if (!self->slides) return;
    slot = slot_of(self->warden, key |= after_slide);
    to = from;
    if (!*slot) qy_slide(self->space, &to, step, self->radius);
    if (!*slot && qy_distance(to, wanted) > farthest_slide * self->spacing) return;
  }
  reach(self, near, parent, slot, key, to);
}

static void try_to_finish(search *self, const surroundings *near, uint32_t index) {
  const qy_local_node *node = &self->warden->nodes.items[index];
  qy_point end = node->at;
  double cost = node->cost + self->query->finish(self->query->context, &end);
  if (cost >= self->best || qy_distance(node->at, end) > 1.5 * self->spacing) return;
  if (qy_distance(node->at, end) > 0) {
    cost += cost_of_step(self->space, near, node->at, end);
    if (cost >= self->best || !qy_can_pass(self->space, node->at, end, self->radius)) return;
  }
  self->best = cost;
  self->last = index;
  self->end = end;
}

static void expand(search *self, uint32_t index) {
  qy_local_node *node = &self->warden->nodes.items[index];
  surroundings near;
  node->closed = true;
  if (!survey(self->warden, self->query, node->at, node->at, 3 * self->spacing, &near)) return;
  try_to_finish(self, &near, index);
  int64_t column = (int64_t)floor(node->at.x / self->spacing + 0.5),
          row = (int64_t)floor(node->at.y / self->spacing + 0.5);
  for (int down = -1; down <= 1; down++)
    for (int across = -1; across <= 1; across++)
      try_neighbour(self, &near, index, column + across, row + down);
}

static bool is_short_cut(qy_warden *warden, const qy_local_query *query, qy_point from, qy_point to) {
  const qy_space *space = qy_space_of(warden->world, query->agent);
  surroundings near;
  return space->uniform && qy_can_pass(space, from, to, query->agent->body.radius) &&
         survey(warden, query, from, to, 0, &near) && price_of_step(&near, qy_flat(from), qy_flat(to)) == 0;
}

static bool is_straight(qy_point a, qy_point b, qy_point c) {
  return fabs(qy_cross(qy_between(a, b), qy_between(b, c))) < 1e-9 &&
         qy_dot(qy_between(a, b), qy_between(b, c)) >= 0;
}

// Pulls the way taut from its end, and then turns it round.
static bool trace(qy_warden *warden, const qy_local_query *query, uint32_t last, qy_point end, qy_lane *way) {
  const double longest_short_cut = 8;
  const qy_local_node *nodes = warden->nodes.items;
  way->radius = query->agent->body.radius;
  way->points[0] = end;
  way->count = 1;
  for (uint32_t index = last; index != (uint32_t)NO_PARENT; index = nodes[index].parent) {
    qy_point at = nodes[index].at, *tip = &way->points[way->count - 1];
    if (qy_distance(at, *tip) < 1e-9) continue;
    if (way->count > 1 &&
        (is_straight(at, tip[0], tip[-1]) ||
         (qy_distance(at, tip[-1]) < longest_short_cut && is_short_cut(warden, query, at, tip[-1]))))
      way->count--;
    if (way->count == QY_MOST_DETOUR_POINTS) return false;
    way->points[way->count++] = at;
  }
  for (int low = 0, high = way->count - 1; low < high; low++, high--) {
    qy_point kept = way->points[low];
    way->points[low] = way->points[high];
    way->points[high] = kept;
  }
  return true;
}

static bool is_middle_of_node(const qy_space *map, qy_point place) {
  qy_node node = map->kind->node_at(map, place);
  return node != QY_NO_NODE && qy_distance(map->kind->point_of(map, node), place) == 0;
}

// Where the lattice has a point in the middle of each cell, and the body fits a cell, it fits every passage
// as it is. Slides would then only double the work.
static bool needs_slides(const search *self) {
  const qy_space *map = qy_space_origin(self->space);
  qy_point at = self->query->agent->body.at, nearest = {floor(at.x + 0.5), floor(at.y + 0.5), at.z};
  return self->spacing != 1 || self->radius > 0.5 || !is_middle_of_node(map, nearest) ||
         !is_middle_of_node(map, qy_shifted(nearest, (qy_vec){1, 1}));
}

double qy_search_locally(qy_warden *warden, const qy_local_query *query, qy_lane *way) {
  double radius = query->agent->body.radius, spacing = radius < 0.15 ? 0.25 : 0.5;
  while (spacing < radius / 2) spacing *= 2;
  search self = {warden,
                 query,
                 qy_space_of(warden->world, query->agent),
                 spacing * (query->coarseness ? query->coarseness : 1),
                 radius,
                 .best = query->bound > 0 ? query->bound : INFINITY,
                 .last = (uint32_t)NO_PARENT};
  self.slides = needs_slides(&self);
  warden->nodes.count = warden->slots.count = warden->open.count = 0;
  if (warden->out_of_memory || !make_room(warden)) return warden->out_of_memory = true, INFINITY;
  warden->nodes.items[warden->nodes.count++] =
      (qy_local_node){query->agent->body.at, .parent = (uint32_t)NO_PARENT};
  open_node(&self, 0);
  for (int left = query->most_nodes; left > 0 && warden->open.count;) {
    uint32_t index = qy_heap_pop(&warden->open).value;
    const qy_local_node *node = &warden->nodes.items[index];
    if (node->closed) continue;
    if (node->cost + estimate(&self, node->at) >= self.best) break;
    if (!make_room(warden)) return warden->out_of_memory = true, INFINITY;
    expand(&self, index);
    left--, warden->work++;
  }
  return self.last != (uint32_t)NO_PARENT && trace(warden, query, self.last, self.end, way) ? self.best
                                                                                            : INFINITY;
}

bool qy_way_to_farthest(qy_warden *warden, const qy_local_query *query, qy_lane *way) {
  if (warden->out_of_memory) return false;
  const qy_local_node *nodes = warden->nodes.items;
  uint32_t farthest = 0;
  for (uint32_t i = 1; i < warden->nodes.count; i++)
    if (nodes[i].cost > nodes[farthest].cost) farthest = i;
  return trace(warden, query, farthest, nodes[farthest].at, way);
}

qy_detour *qy_begin_detour(qy_warden *warden, qy_agent *agent, qy_detour_purpose purpose,
                           const qy_lane *way) {
  size_t bytes = (size_t)way->count * sizeof(qy_point);
  qy_detour *detour = qy_calloc(1, sizeof *detour + bytes);
  if (!detour) return warden->out_of_memory = true, NULL;
  detour->purpose = (uint8_t)purpose;
  detour->count = (uint8_t)way->count;
  detour->next = 1;
  memcpy(detour->points, way->points, bytes);
  qy_drop_detour(agent);
  qy_end_cruise(agent);
  agent->traffic.wait = QY_NOT_WAITING;
  agent->traffic.gained = 0;
  agent->traffic.own_tick = warden->world->tick;
  agent->traffic.goal_then = qy_flat(agent->goal.place);
  return agent->traffic.detour = detour;
}
