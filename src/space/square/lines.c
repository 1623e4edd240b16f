// Straight lines on a grid: sight, room for a moving disc, terrain along the way, and the walls nearby.
#include <stdlib.h>

#include "space/square/parts.h"
#include "space/terrain/terrain.h"

// A walk over the cells that a segment crosses. Between cell centres its arithmetic is exact.
typedef struct walk {
  int x, y, step_x, step_y, columns_left, rows_left;
  double run, rise;  // the segment's extent
  double to_x, to_y; // from its start to the next border on each axis
} walk;

static inline walk begin_walk(qy_point from, qy_point to) {
  int x = qy_floor(from.x + 0.5), y = qy_floor(from.y + 0.5);
  int step_x = to.x < from.x ? -1 : 1, step_y = to.y < from.y ? -1 : 1;
  return (walk){x,
                y,
                step_x,
                step_y,
                abs(qy_floor(to.x + 0.5) - x),
                abs(qy_floor(to.y + 0.5) - y),
                fabs(to.x - from.x),
                fabs(to.y - from.y),
                0.5 + (x - from.x) * step_x,
                0.5 + (y - from.y) * step_y};
}

// Negative when the next border crossed is a column's, positive for a row's, and 0 at a corner.
static inline double next_border(const walk *line) {
  if (!line->rows_left) return -1;
  return line->columns_left ? line->to_x * line->rise - line->to_y * line->run : 1;
}

static inline void cross_border(walk *line, double border) {
  if (border <= 0) line->x += line->step_x, line->to_x += 1, line->columns_left--;
  if (border >= 0) line->y += line->step_y, line->to_y += 1, line->rows_left--;
}

static inline bool passes(const qy_grid *grid, const uint8_t *passable, int x, int y) {
  return qy_grid_has(grid, x, y) && passable[qy_grid_node(grid, x, y)];
}

// A line through a corner obeys the grid's rule for diagonal moves.
static bool keeps_to(const qy_grid *grid, const uint8_t *passable, qy_point from, qy_point to) {
  bool backwards = to.x < from.x || (to.x == from.x && to.y < from.y); // one order, so one rounding
  walk line = backwards ? begin_walk(to, from) : begin_walk(from, to);
  // With both ends on the grid, so is every cell between them.
  if (!passes(grid, passable, line.x, line.y) ||
      !passes(grid, passable, line.x + line.step_x * line.columns_left,
              line.y + line.step_y * line.rows_left))
    return false;
  const uint8_t *cell = passable + qy_grid_node(grid, line.x, line.y);
  ptrdiff_t across = line.step_x, down = (ptrdiff_t)line.step_y * grid->shape.width;
  while (line.columns_left && line.rows_left) {
    double border = next_border(&line);
    if (border == 0 && !!cell[across] + !!cell[down] < 2 - (int)grid->shape.corners) return false;
    cell += (border <= 0 ? across : 0) + (border >= 0 ? down : 0);
    cross_border(&line, border);
    if (!*cell) return false;
  }
  for (int left = line.columns_left + line.rows_left; left > 0; left--)
    if (!*(cell += line.columns_left ? across : down)) return false;
  return true;
}

static inline double cost_across(qy_point from, qy_point to, double (*terrain_of)(const void *, int, int),
                                 const void *cells) {
  double length = qy_distance(from, to) / QY_PLAIN_TERRAIN, sum = 0, done = 0;
  for (walk line = begin_walk(from, to);;) {
    double terrain = terrain_of(cells, line.x, line.y);
    if (isinf(terrain)) return INFINITY;
    if (!line.columns_left && !line.rows_left) return (sum + (1 - done) * terrain) * length;
    double border = next_border(&line), reached = border <= 0 ? line.to_x / line.run : line.to_y / line.rise;
    sum += (reached - done) * terrain;
    done = reached;
    cross_border(&line, border);
  }
}

double qy_cost_across_cells(qy_point from, qy_point to, double (*terrain_of)(const void *cells, int x, int y),
                            const void *cells) {
  return cost_across(from, to, terrain_of, cells);
}

static inline double terrain_of_cell(const void *cells, int x, int y) {
  const qy_grid *grid = cells;
  return qy_grid_has(grid, x, y) ? grid->terrain[qy_grid_node(grid, x, y)] : (double)INFINITY;
}

double qy_grid_line_cost(const qy_space *space, qy_point from, qy_point to) {
  const qy_grid *grid = (const qy_grid *)space;
  if (space->uniform) return qy_distance(from, to) / QY_PLAIN_TERRAIN * grid->cheapest;
  if (!qy_space_contains(space, from) || !qy_space_contains(space, to)) return INFINITY;
  return cost_across(from, to, terrain_of_cell, grid);
}

static inline double squared_gap_to_cell(qy_vec point) {
  double x = qy_max(fabs(point.x) - 0.5, 0), y = qy_max(fabs(point.y) - 0.5, 0);
  return x * x + y * y;
}

bool qy_disc_overlaps_cell(qy_vec from, qy_vec to, double radius) {
  const double touching = 1e-12;
  double limit = qy_max(radius - touching, touching);
  limit *= limit;
  qy_vec along = qy_sub(to, from);
  double side = qy_cross(along, from), reach = 0.5 * (fabs(along.x) + fabs(along.y));
  double clearance = fabs(side) - reach; // of the whole line from the cell, times the segment's length
  if (clearance > 0 && clearance * clearance >= limit * qy_dot(along, along)) return false;
  if (squared_gap_to_cell(from) < limit || squared_gap_to_cell(to) < limit) return true;
  if (fabs(side) < reach && qy_min(from.x, to.x) < 0.5 && qy_max(from.x, to.x) > -0.5 &&
      qy_min(from.y, to.y) < 0.5 && qy_max(from.y, to.y) > -0.5)
    return true;
  for (int corner = 4; corner < 8; corner++)
    if (qy_segment_distance_squared((qy_vec){qy_move_x[corner] * 0.5, qy_move_y[corner] * 0.5}, from, to) <
        limit)
      return true;
  return false;
}

// Most steps are short and touch at most two cells each way, all of them open.
static inline bool is_in_open_block(const qy_grid *grid, qy_vec from, qy_vec to, double radius) {
  double left = qy_min(from.x, to.x) - radius + 0.5, top = qy_min(from.y, to.y) - radius + 0.5;
  int x = (int)left, last_x = (int)(qy_max(from.x, to.x) + radius + 0.5);
  int y = (int)top, last_y = (int)(qy_max(from.y, to.y) + radius + 0.5);
  if (left < 0 || top < 0 || last_x - x > 1 || last_y - y > 1 || !qy_grid_has(grid, last_x, last_y))
    return false;
  const uint8_t *first = grid->open + qy_grid_node(grid, 0, y),
                *last = grid->open + qy_grid_node(grid, 0, last_y);
  return first[x] & first[last_x] & last[x] & last[last_x];
}

// Scans, row by row, the cells that the disc could touch, and tests only the walls among them.
static bool has_room(const qy_grid *grid, qy_vec from, qy_vec to, double radius) {
  qy_vec top = from.y <= to.y ? from : to, bottom = from.y <= to.y ? to : from;
  if (is_in_open_block(grid, from, to, radius)) return true;
  double rise = bottom.y - top.y, slope = rise > 1e-9 ? (bottom.x - top.x) / rise : 0;
  for (int y = qy_floor(top.y - radius + 0.5), last_y = qy_floor(bottom.y + radius + 0.5); y <= last_y; y++) {
    double enters = top.x + slope * qy_max(y - 0.5 - radius - top.y, 0);
    double leaves = bottom.x - slope * qy_max(bottom.y - (y + 0.5 + radius), 0);
    int last_x = qy_floor(qy_max(enters, leaves) + radius + 0.5);
    for (int x = qy_floor(qy_min(enters, leaves) - radius + 0.5); x <= last_x; x++) {
      qy_vec centre = {x, y};
      if (!qy_grid_is_open(grid, x, y) &&
          qy_disc_overlaps_cell(qy_sub(from, centre), qy_sub(to, centre), radius))
        return false;
    }
  }
  return true;
}

bool qy_grid_is_clear(const qy_space *space, qy_point from, qy_point to, double radius) {
  const qy_grid *grid = (const qy_grid *)space;
  if (!qy_space_contains(space, from) || !qy_space_contains(space, to) || radius > QY_GRID_LONGEST_SIDE)
    return false;
  return radius > 0 ? has_room(grid, qy_flat(from), qy_flat(to), radius)
                    : keeps_to(grid, grid->open, from, to);
}

bool qy_grid_in_sight(const qy_space *map, qy_point from, qy_point to) {
  return qy_space_contains(map, from) && qy_space_contains(map, to) &&
         keeps_to((const qy_grid *)map, map->terrain_map->clear, from, to);
}

void qy_grid_each_wall(const qy_space *space, qy_point centre, double range, qy_wall_visitor *visit,
                       void *context) {
  const qy_grid *grid = (const qy_grid *)space;
  qy_cell_range cells = qy_cells_near(&grid->shape, qy_flat(centre), range);
  for (int y = cells.top; y <= cells.bottom; y++)
    for (int x = cells.left; x <= cells.right; x++) {
      qy_node cell = qy_grid_node(grid, x, y);
      for (unsigned sides = grid->open[cell] ? ~grid->moves[cell] & 15U : 0; sides; sides &= sides - 1)
        qy_visit_side(x, y, qy_lowest_bit(sides), visit, context);
    }
}

// A cell of each row that a small body can touch. A small grid stays in the cache anyway.
void qy_grid_prefetch(const qy_space *space, qy_vec from, qy_vec to) {
  enum { MOST_CACHED_CELLS = 1 << 18, MOST_ROWS = 32 };
  const qy_grid *grid = (const qy_grid *)space;
  if (space->node_count <= MOST_CACHED_CELLS) return;
  int step = to.y < from.y ? -1 : 1, rows = (int)qy_min(fabs(to.y - from.y), MOST_ROWS) + 2;
  double slope = (to.x - from.x) / qy_max(fabs(to.y - from.y), 1);
  for (int row = 0, y = (int)from.y + (step < 0); row < rows; row++, y += step) {
    int x = (int)(from.x + 0.5 + slope * row);
    if (qy_grid_has(grid, x, y)) qy_prefetch(grid->open + qy_grid_node(grid, x, y));
  }
}
