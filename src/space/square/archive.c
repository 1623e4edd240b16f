// A grid in a save: its shape, a bit for each cell, and its terrain as runs of cells that cost the same.
#include "space/archive.h"
#include "space/square/parts.h"

// The multiplications gather the bytes of eight cells into bits, and spread them again.
static inline void pass_eight_cells(uint8_t *open, size_t count, uint8_t *bits, bool reads) {
  const uint64_t low_bits = 0x0101010101010101U;
  uint64_t cells = 0;
  if (reads) {
    cells = ((*bits * low_bits & 0x8040201008040201U) + 0x7f * low_bits) >> 7 & low_bits;
    memcpy(open, &cells, count);
  } else {
    memcpy(&cells, open, count);
    *bits = (uint8_t)(cells * 0x0102040810204080U >> 56);
  }
}

static void archive_walls(qy_archive *archive, qy_grid *grid) {
  size_t count = grid->space.node_count, whole = count / 8;
  uint8_t *bits = qy_archive_take(archive, (count + 7) / 8), *open = grid->open;
  bool reads = qy_archive_reads(archive);
  for (size_t i = 0; bits && i < whole; i++) pass_eight_cells(open + 8 * i, 8, bits + i, reads);
  if (bits && count % 8) pass_eight_cells(open + 8 * whole, count % 8, bits + whole, reads);
}

static bool archive_terrain(qy_archive *archive, qy_grid *grid) {
  bool reads = qy_archive_reads(archive);
  for (uint32_t first = 0, count = grid->space.node_count; first < count;) {
    uint16_t terrain = reads ? 0 : grid->terrain[first], length = 0;
    if (!reads)
      length = (uint16_t)qy_terrain_run(grid->terrain + first,
                                        count - first < UINT16_MAX ? count - first : UINT16_MAX);
    qy_archive_integer(archive, &terrain);
    qy_archive_integer(archive, &length);
    if (!qy_archive_check(
            archive, terrain >= 1 && terrain <= QY_DEAREST_TERRAIN && length >= 1 && length <= count - first,
            "a grid's terrain"))
      return false;
    uint16_t *run = grid->terrain + first;
    for (size_t i = 0; reads && i < length; i++) run[i] = terrain;
    first += length;
  }
  return true;
}

// Another grid, or a belief map, of the same size.
static bool can_follow(const qy_grid *grid, qy_grid_shape shape) {
  const qy_space *source = grid->space.source;
  return (qy_as_grid(source) ||
          (source->made_of_cells && !source->kind->for_body && grid->size.radius == 0)) &&
         qy_has_open_ground(source) && source->node_count == (uint32_t)(shape.width * shape.height) &&
         source->bounds.high.x == shape.width - 0.5;
}

static bool is_possible(const qy_archive *archive, const qy_grid *grid, qy_grid_shape shape) {
  const qy_space *source = grid->space.source;
  int64_t cells = (int64_t)shape.width * shape.height;
  return (shape.moves == 4 || shape.moves == 8) && cells <= QY_GRID_MOST_CELLS &&
         cells / 8 <= archive->end - archive->next && (!source || can_follow(grid, shape));
}

// The grid for a body may be behind its source. Its cells are stored as they are, but are left out of the
// hash, which must not depend on whether anybody has looked at them.
bool qy_grid_archive(qy_archive *archive, qy_space *space) {
  qy_grid *grid = (qy_grid *)space;
  qy_grid_shape shape = grid->shape;
  qy_archive_range(archive, &shape.width, 1, QY_GRID_LONGEST_SIDE, "a grid's width");
  qy_archive_range(archive, &shape.height, 1, QY_GRID_LONGEST_SIDE, "a grid's height");
  qy_archive_range(archive, &shape.moves, 4, 8, "a grid's number of moves");
  qy_archive_range(archive, &shape.corners, QY_CORNERS_STRICT, QY_CORNERS_SQUEEZE,
                   "a grid's rule for corners");
  qy_archive_number(archive, &grid->margin, 0, QY_WIDEST_BODY, "a grid's margin");
  qy_size_class_archive(archive, &grid->size);
  if (qy_archive_hashes(archive)) {
    if (!space->source) qy_archive_integer(archive, &grid->cells_hash);
    return true;
  }
  bool reads = qy_archive_reads(archive);
  if (reads && !qy_archive_check(archive, is_possible(archive, grid, shape), "a grid's shape")) return false;
  if (reads && !qy_grid_lay_out(grid, shape)) return qy_archive_fail(archive, "out of memory");
  archive_walls(archive, grid);
  return archive_terrain(archive, grid) &&
         (!reads || qy_grid_survey(grid) || qy_archive_fail(archive, "out of memory"));
}

bool qy_grid_copy(qy_space *space, const qy_space *original) {
  qy_grid *copy = (qy_grid *)space;
  const qy_grid *grid = (const qy_grid *)original;
  size_t count = original->node_count;
  if (!qy_grid_lay_out(copy, grid->shape)) return false;
  memcpy(copy->open, grid->open, count);
  memcpy(copy->moves, grid->moves, count);
  memcpy(copy->terrain, grid->terrain, count * sizeof *grid->terrain);
  copy->cheapest = grid->cheapest;
  copy->dearest = grid->dearest;
  copy->cells_hash = grid->cells_hash;
  copy->margin = grid->margin;
  copy->size = grid->size;
  return qy_copy_array(&copy->tally, &grid->tally) && qy_grid_areas_copy(copy, grid);
}
