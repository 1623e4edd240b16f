// Making and editing a grid, with everything that an edit must keep current.

#include "base/memory.h"
#include "base/table.h"
#include "space/links/links.h"
#include "space/square/parts.h"
#include "space/terrain/terrain.h"

static uint8_t moves_from(const qy_grid *grid, int x, int y) {
  if (!qy_grid_is_open(grid, x, y)) return 0;
  unsigned around = 0;
  for (int move = 0; move < grid->shape.moves; move++)
    around |= (unsigned)qy_grid_is_open(grid, x + qy_move_x[move], y + qy_move_y[move]) << move;
  // Diagonal 4 + i lies between straight moves i and i + 1.
  unsigned straight = around & 15, following = (straight >> 1 | straight << 3) & 15;
  const unsigned allowed[] = {straight & following, straight | following, 15};
  return (uint8_t)(around & (allowed[grid->shape.corners] << 4 | 15));
}

static void update_moves(qy_grid *grid, int left, int top, int right, int bottom) {
  for (int y = top; y <= bottom; y++)
    for (int x = left; x <= right; x++)
      if (qy_grid_has(grid, x, y)) grid->moves[qy_grid_node(grid, x, y)] = moves_from(grid, x, y);
}

// The tally must have room for one more terrain.
static void count_terrain(qy_grid *grid, uint32_t terrain, int change) {
  qy_terrain_count *tally = grid->tally.items;
  size_t at = 0;
  for (size_t end = grid->tally.count; at < end;) {
    size_t middle = (at + end) / 2;
    if (tally[middle].terrain < terrain)
      at = middle + 1;
    else
      end = middle;
  }
  if (at == grid->tally.count || tally[at].terrain != terrain) {
    memmove(tally + at + 1, tally + at, (grid->tally.count++ - at) * sizeof *tally);
    tally[at] = (qy_terrain_count){terrain, 0};
  }
  tally[at].cells += (uint32_t)change;
  if (tally[at].cells == 0) memmove(tally + at, tally + at + 1, (--grid->tally.count - at) * sizeof *tally);
}

static void summarise_terrain(qy_grid *grid) {
  size_t kinds = grid->tally.count;
  grid->cheapest = kinds ? (int)grid->tally.items[0].terrain : QY_PLAIN_TERRAIN;
  grid->dearest = kinds ? (int)grid->tally.items[kinds - 1].terrain : QY_PLAIN_TERRAIN;
  grid->space.uniform = kinds <= 1;
  grid->space.least_rate = (qy_cost)grid->cheapest * QY_STRAIGHT;
  grid->space.dearest_edge = grid->dearest * qy_move_length(grid->shape.moves - 1);
  grid->space.most_edges = grid->shape.moves;
  grid->space.one_way = false;
  qy_links_summarise(&grid->space);
}

static void summarise(qy_space *space) { summarise_terrain((qy_grid *)space); }

static qy_cost step_cost(const qy_space *space, qy_node from, qy_node to) {
  const qy_grid *grid = (const qy_grid *)space;
  for (int move = 0; move < 8; move++)
    if (grid->moves[from] >> move & 1 && from + (qy_node)grid->offsets[move] == to)
      return qy_move_length(move) * grid->terrain[to];
  return QY_INFINITE_COST;
}

const qy_linking qy_grid_linking = {.summarise = summarise, .step_cost = step_cost};

// The grid's hash is a sum, so an edit updates it at once and undoing the edit restores it. There is a term
// for the walls among each eight cells, and one for each cell that is not of plain terrain.
enum { GROUP = sizeof(uint64_t) };

static uint64_t walls_hash(const qy_grid *grid, qy_node first) {
  uint64_t open = 0;
  size_t left = grid->space.node_count - first;
  left < GROUP ? memcpy(&open, grid->open + first, left) : memcpy(&open, grid->open + first, GROUP);
  return qy_scramble(qy_scramble(first + QY_GOLDEN_GAMMA) ^ open);
}

static uint64_t terrain_hash(qy_node cell, uint16_t terrain) {
  return terrain == QY_PLAIN_TERRAIN ? 0 : qy_scramble((uint64_t)cell << 32 | terrain);
}

static uint64_t cell_hash(const qy_grid *grid, qy_node cell) {
  return walls_hash(grid, cell - cell % GROUP) + terrain_hash(cell, grid->terrain[cell]);
}

bool qy_grid_lay_out(qy_grid *grid, qy_grid_shape shape) {
  size_t count = grid->space.node_count = (uint32_t)(shape.width * shape.height);
  grid->shape = shape;
  grid->space.most_edges = shape.moves;
  grid->space.made_of_cells = true;
  grid->space.bounds = (qy_box){{-0.5, -0.5}, {shape.width - 0.5, shape.height - 0.5}};
  for (int move = 0; move < 8; move++) grid->offsets[move] = qy_move_y[move] * shape.width + qy_move_x[move];
  grid->open = qy_new_bulk(count);
  grid->moves = qy_new_bulk(count);
  grid->terrain = qy_malloc(count * sizeof *grid->terrain);
  return grid->open && grid->moves && grid->terrain;
}

// Away from the border every neighbour exists, so this loop has no branch and vectorises.
static void find_inner_moves(qy_grid *grid, int y) {
  const int width = grid->shape.width;
  const uint8_t *restrict row = grid->open + qy_grid_node(grid, 0, y), *above = row - width,
                          *below = row + width;
  uint8_t *restrict moves = grid->moves + qy_grid_node(grid, 0, y);
  const uint8_t one_side = grid->shape.corners == QY_CORNERS_STRICT ? 0 : 15;
  const uint8_t no_side = grid->shape.corners == QY_CORNERS_SQUEEZE ? 15 : 0;
  const uint8_t permitted = grid->shape.moves == 4 ? 15 : 255;
  for (int x = 1; x < width - 1; x++) {
    uint8_t straight = (uint8_t)(row[x + 1] | below[x] << 1 | row[x - 1] << 2 | above[x] << 3);
    uint8_t diagonal = (uint8_t)(below[x + 1] | below[x - 1] << 1 | above[x - 1] << 2 | above[x + 1] << 3);
    uint8_t following = (uint8_t)(straight >> 1 | straight << 3);
    diagonal &= (straight & following) | ((straight | following) & one_side) | no_side;
    moves[x] = (uint8_t)((straight | diagonal << 4) & permitted & -row[x]);
  }
}

uint32_t qy_terrain_run(const uint16_t *cells, uint32_t most) {
  enum { STRIDE = 64 };
  uint32_t length = 1;
  while (length < most && length < STRIDE && cells[length] == cells[0]) length++;
  if (length < STRIDE) return length;
  while (length + STRIDE <= most && memcmp(cells + length, cells + length - 1, STRIDE * sizeof *cells) == 0)
    length += STRIDE;
  while (length < most && cells[length] == cells[0]) length++;
  return length;
}

static bool tally_terrain(qy_grid *grid) {
  const uint32_t count = grid->space.node_count;
  uint64_t hash = 0;
  grid->tally.count = 0;
  for (qy_node first = 0; first < count; first += GROUP) hash += walls_hash(grid, first);
  for (qy_node first = 0, end; first < count; first = end) {
    uint16_t terrain = grid->terrain[first];
    int open = 0;
    end = first + qy_terrain_run(grid->terrain + first, count - first);
    for (size_t cell = first; cell < end; cell++) open += grid->open[cell];
    for (qy_node cell = first; terrain != QY_PLAIN_TERRAIN && cell < end; cell++)
      hash += terrain_hash(cell, terrain);
    if (!qy_reserve(&grid->tally, grid->tally.count + 1)) return false;
    if (open) count_terrain(grid, terrain, open);
  }
  grid->cells_hash = hash;
  summarise_terrain(grid);
  return true;
}

bool qy_grid_survey(qy_grid *grid) {
  int right = grid->shape.width - 1, bottom = grid->shape.height - 1;
  for (int y = 1; y < bottom; y++) find_inner_moves(grid, y);
  update_moves(grid, 0, 0, right, 0);
  update_moves(grid, 0, bottom, right, bottom);
  update_moves(grid, 0, 0, 0, bottom);
  update_moves(grid, right, 0, right, bottom);
  return tally_terrain(grid);
}

static bool fill(qy_grid *grid, const uint16_t *cells) {
  for (qy_node cell = 0; cell < grid->space.node_count; cell++) {
    uint16_t terrain = cells ? cells[cell] : QY_PLAIN_TERRAIN;
    grid->open[cell] = terrain != 0;
    grid->terrain[cell] = terrain ? terrain : QY_PLAIN_TERRAIN;
  }
  return qy_grid_survey(grid);
}

bool qy_grid_check_size(int64_t width, int64_t height, qy_error *error) {
  if (width >= 1 && height >= 1 && width <= QY_GRID_LONGEST_SIDE && height <= QY_GRID_LONGEST_SIDE &&
      width * height <= QY_GRID_MOST_CELLS)
    return true;
  return qy_fail(error, "a grid of %lld x %lld is outside the limits: 1 to %d cells a side, and %d in all",
                 (long long)width, (long long)height, QY_GRID_LONGEST_SIDE, QY_GRID_MOST_CELLS);
}

qy_grid *qy_grid_new(qy_grid_shape shape, const uint16_t *cells, qy_error *error) {
  if (!qy_grid_check_size(shape.width, shape.height, error)) return NULL;
  qy_grid *grid = qy_calloc(1, sizeof *grid);
  if (!grid) return qy_out_of_memory(error), NULL;
  qy_space_init(&grid->space, &qy_grid_kind, NULL);
  if (qy_grid_lay_out(grid, shape) && fill(grid, cells)) return grid;
  qy_space_release(&grid->space);
  return qy_out_of_memory(error), NULL;
}

bool qy_grid_set(qy_grid *grid, qy_node cell, bool open, uint16_t terrain, qy_error *error) {
  if (grid->open[cell] == open && grid->terrain[cell] == terrain) return true;
  if (!qy_reserve(&grid->tally, grid->tally.count + 1)) return qy_out_of_memory(error);
  if (open) count_terrain(grid, terrain, 1);
  if (grid->open[cell]) count_terrain(grid, grid->terrain[cell], -1);
  summarise_terrain(grid);

  bool was_open = grid->open[cell];
  grid->cells_hash -= cell_hash(grid, cell);
  grid->open[cell] = open;
  grid->terrain[cell] = terrain;
  grid->cells_hash += cell_hash(grid, cell);

  if (open != was_open) {
    int x = qy_grid_x(grid, cell), y = qy_grid_y(grid, cell);
    update_moves(grid, x - 1, y - 1, x + 1, y + 1);
  }
  qy_journal_record(&grid->space.journal, cell);
  if (open == was_open) qy_grid_areas_pass_over_edit(grid);
  qy_links_note_edit(&grid->space, cell);
  return qy_terrain_follow_edit(&grid->space, cell, error);
}
