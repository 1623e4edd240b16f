// The pieces of qy_grid_kind that have files of their own. Each does what space/space.h says of its namesake.
#pragma once

#include "space/square/grid.h"

// grid.c
// Gives a blank grid its shape, and room for its cells. False when memory runs out.
bool qy_grid_lay_out(qy_grid *grid, qy_grid_shape shape);
// Works out the rest from `open` and `terrain`. False when memory runs out.
bool qy_grid_survey(qy_grid *grid);
// How many of the first `most` cells, from the first on, have the same terrain.
uint32_t qy_terrain_run(const uint16_t *cells, uint32_t most);
extern const struct qy_linking qy_grid_linking;

// archive.c
bool qy_grid_archive(qy_archive *archive, qy_space *space);
bool qy_grid_copy(qy_space *space, const qy_space *original);

// areas.c
bool qy_grid_areas_copy(qy_grid *copy, const qy_grid *original); // false when memory runs out
// Call this just after recording an edit that changed only a cost.
void qy_grid_areas_pass_over_edit(qy_grid *grid);
bool qy_grid_update_areas(qy_space *space, qy_error *error);
uint32_t qy_grid_area_of(const qy_space *space, qy_node cell);
void qy_grid_areas_free(struct qy_grid_areas *areas);

// lines.c
bool qy_grid_is_clear(const qy_space *space, qy_point from, qy_point to, double radius);
bool qy_grid_in_sight(const qy_space *map, qy_point from, qy_point to);
double qy_grid_line_cost(const qy_space *space, qy_point from, qy_point to);
void qy_grid_each_wall(const qy_space *space, qy_point centre, double range, qy_wall_visitor *visit,
                       void *context);
void qy_grid_prefetch(const qy_space *space, qy_vec from, qy_vec to);
// Whether a moving disc overlaps the cell centred on the origin.
bool qy_disc_overlaps_cell(qy_vec from, qy_vec to, double radius);
// The integral of the terrain along a line, for cells that are stored in some other way.
double qy_cost_across_cells(qy_point from, qy_point to, double (*terrain_of)(const void *cells, int x, int y),
                            const void *cells);

static inline void qy_visit_side(int x, int y, int side, qy_wall_visitor *visit, void *context) {
  int before = 4 + ((side + 3) & 3), after = 4 + side;
  visit(context, (qy_vec){x + qy_move_x[before] * 0.5, y + qy_move_y[before] * 0.5},
        (qy_vec){x + qy_move_x[after] * 0.5, y + qy_move_y[after] * 0.5});
}

// margin.c
// A grid that follows another, or a belief map, for a body of a radius or of a class. For a body, its shape
// must have strict corners.
qy_space *qy_grid_following(qy_space *source, qy_grid_shape shape, double margin, qy_size_class size,
                            qy_error *error);
qy_size_class qy_grid_size_class(double radius);
qy_space *qy_grid_passages(qy_space *space, qy_size_class size, qy_error *error);
qy_space *qy_grid_for_body(qy_space *space, double radius, qy_error *error);
bool qy_grid_follow_source(qy_space *space, qy_error *error);
