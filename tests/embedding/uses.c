// uses NAME: uses the public library as a game would, and checks what comes back. With no name it lists them.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <quarry/quarry.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define AT(x, y) ((quarry_point){x, y, 0})
#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, __LINE__)
#define REFUSED(call, expected, words)                                                                       \
  CHECK(!(call) && error.code == (expected) && strstr(error.message, words))

static quarry_error error;

static void check(bool holds, const char *text, int line) {
  if (holds) return;
  fprintf(stderr, "uses.c:%d: %s\nThe latest error: %s\n", line, text, error.message);
  exit(EXIT_FAILURE);
}

static bool is_near(double a, double b) { return a == b || fabs(a - b) < 1e-6; }

static quarry_space *grid_of(const char *text) {
  quarry_grid_options options = quarry_grid_defaults();
  options.text = text;
  return quarry_grid_new(&options, &error);
}

// Open ground with a pillar in every eighth cell of every eighth row.
static quarry_space *hall(int side) {
  quarry_grid_options options = quarry_grid_defaults();
  options.width = options.height = side;
  quarry_space *grid = quarry_grid_new(&options, &error);
  for (int y = 4; y < side; y += 8)
    for (int x = 4; x < side; x += 8) CHECK(quarry_cell_set_open(grid, x, y, false, &error));
  return grid;
}

// It takes over the space.
static quarry_world *world_in(quarry_space *space, const quarry_world_options *options) {
  quarry_world *world = quarry_world_new(space, options, &error);
  quarry_space_free(space);
  CHECK(world != NULL);
  return world;
}

static quarry_agent spawn(quarry_world *world, const char *team, quarry_point at) {
  quarry_agent_options options = quarry_agent_defaults();
  options.team = team, options.at = at, options.speed = 2, options.sight = 5;
  return quarry_agent_spawn(world, &options, &error);
}

static quarry_solver *solver_for(quarry_space *space, const char *name, double radius) {
  quarry_solver_options options = quarry_solver_defaults();
  options.name = name, options.radius = radius;
  return quarry_solver_new(space, &options, &error);
}

// ---- Spaces and solvers ----

static void maps_as_typed(void) {
  const char *texts[] = {"..#\n#..", "\xEF\xBB\xBF..#\r\n#..\r\n", "\n  ..#  \n\t#..\n\n", "..#\r#..\r"};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    quarry_space *grid = grid_of(texts[i]);
    int columns, rows;
    CHECK(quarry_cell_count(grid, &columns, &rows) && columns == 3 && rows == 2);
    CHECK(quarry_cell_cost(grid, 1, 1) == 1 && isinf(quarry_cell_cost(grid, 0, 1)));
    quarry_space_free(grid);
  }
  REFUSED(grid_of("...\r\n\r\n.x.\r\n"), QUARRY_INVALID, "map text:3: unknown letter 'x' in column 2");
  REFUSED(grid_of("...\n..\n"), QUARRY_INVALID, "map text:2: this row has 2 cells, but the first has 3");
  REFUSED(grid_of(" \n"), QUARRY_INVALID, "no rows");
  REFUSED(quarry_grid_new(&(quarry_grid_options){"..."}, &error), QUARRY_INVALID, "quarry_grid_defaults");
}

static void paths_whole_and_in_slices(void) {
  quarry_space *grid = grid_of(".#..\n.#..\n....\n");
  quarry_solver *solver = solver_for(grid, "astar", 0);
  quarry_point points[8];
  CHECK(quarry_solver_find(solver, AT(0, 0), AT(3, 1), NULL, &error) == QUARRY_FOUND);
  CHECK(is_near(quarry_solver_path(solver).cost, 4 + sqrt(2)) && quarry_solver_path(solver).bound == 1);
  CHECK(quarry_solver_points(solver, points, 8) == 6 && points[3].x == 1 && points[3].y == 2);
  CHECK(quarry_solver_find(solver, AT(0, 0), AT(1, 0), NULL, &error) == QUARRY_GOAL_BLOCKED);
  CHECK(quarry_solver_path(solver).count == 0);

  CHECK(quarry_solver_begin(solver, AT(0, 0), AT(3, 1), NULL, &error) == QUARRY_SEARCHING);
  CHECK(quarry_solver_step(solver, 2, &error) == QUARRY_SEARCHING &&
        quarry_solver_path(solver).expanded == 2);
  quarry_link_options portal = quarry_link_defaults();
  portal.cost = 0.5;
  quarry_link link = quarry_link_add(grid, AT(0, 1), AT(3, 0), &portal, &error);
  while (quarry_solver_step(solver, 1, &error) == QUARRY_SEARCHING) continue;
  CHECK(is_near(quarry_solver_path(solver).cost, 2.5));
  CHECK(quarry_solver_link(solver, 0) == 0 && quarry_solver_link(solver, 1) == link && link != 0);
  CHECK(quarry_link_remove(grid, link, &error) && quarry_cell_set_open(grid, 1, 2, false, &error));
  REFUSED(quarry_link_remove(grid, link, &error), QUARRY_GONE, "no link");
  CHECK(quarry_solver_find(solver, AT(0, 0), AT(3, 1), NULL, &error) == QUARRY_UNREACHABLE);
  quarry_solver_free(solver);

  solver = solver_for(grid, "astar:weight=0.15e1", 0);
  CHECK(quarry_solver_find(solver, AT(0, 0), AT(0, 2), NULL, &error) &&
        quarry_solver_path(solver).bound == 1.5);
  REFUSED(solver_for(grid, "astar:weight=1,5", 0), QUARRY_INVALID, "weight must be a number, not '1,5'");
  REFUSED(solver_for(grid, "a*", 0), QUARRY_INVALID, "unknown solver 'a*': the choices are ara, astar");
  quarry_solver_free(solver);
  quarry_space_free(grid);
}

static void terrain_and_tactics(void) {
  const quarry_terrain kinds[] = {{'~', "water", .blocked = true}, {'f', "forest", 3, .opaque = true}};
  quarry_grid_options layout = quarry_grid_defaults();
  layout.text = ".~.f.", layout.terrain = kinds, layout.terrain_count = 2;
  quarry_space *grid = quarry_grid_new(&layout, &error);
  quarry_influence *danger = quarry_influence_new(grid, &error);
  quarry_movement_options wading = quarry_movement_defaults();
  wading.costs = &(quarry_terrain_cost){"water", 2}, wading.cost_count = 1;
  wading.shuns = &(quarry_shunned){danger, 2}, wading.shun_count = 1;
  quarry_solver_options options = quarry_solver_defaults();
  options.movement = quarry_movement_new(&wading, &error);
  quarry_solver *solver = quarry_solver_new(grid, &options, &error);
  CHECK(quarry_solver_find(solver, AT(0, 0), AT(4, 0), NULL, &error) && quarry_solver_path(solver).cost == 7);
  quarry_reached places[5];
  size_t count;
  CHECK(quarry_solver_reach(solver, AT(0, 0), 5, places, 5, &count, &error) && count == 3 &&
        places[2].cost == 3);
  CHECK(quarry_influence_set(danger, AT(2, 0), 5, &error));
  CHECK(quarry_solver_find(solver, AT(0, 0), AT(4, 0), NULL, &error) &&
        quarry_solver_path(solver).cost == 17);

  quarry_point hit;
  CHECK(quarry_space_in_sight(grid, AT(0, 0), AT(2, 0)) &&
        !quarry_space_is_clear(grid, AT(0, 0), AT(2, 0), 0));
  CHECK(quarry_space_raycast(grid, AT(0, 0), AT(4, 0), &hit) && is_near(hit.x, 2.5));
  CHECK(quarry_space_fov(grid, AT(0, 0), 9, NULL, 0, &count, &error) && count == 4);
  CHECK(!quarry_space_connected(grid, AT(0, 0), AT(2, 0)) &&
        strcmp(quarry_cell_terrain(grid, 1, 0), "water") == 0);
  quarry_space_free(grid);
  quarry_influence_free(danger);
  quarry_movement_free(options.movement);
  quarry_solver_free(solver);
}

enum { SIDE = 48, QUERIES = 12, THREADS = 4 };

typedef struct asker {
  quarry_space *space;
  const char *name;
  double radius;
  quarry_solver *solver;
  double costs[QUERIES];
} asker;

static void *ask(void *argument) {
  asker *self = argument;
  quarry_solver_options options = quarry_solver_defaults();
  options.name = self->name, options.radius = self->radius;
  if (!self->solver) self->solver = quarry_solver_new(self->space, &options, NULL);
  for (int i = 0; i < QUERIES; i++) {
    quarry_point from = AT(2, 2 + 8 * (i % 6)), to = AT(SIDE - 7, 41 - 8 * (i % 5));
    CHECK(quarry_space_connected(self->space, from, to));
    CHECK(quarry_solver_find(self->solver, from, to, NULL, NULL) == QUARRY_FOUND);
    self->costs[i] = quarry_solver_path(self->solver).cost;
  }
  return NULL;
}

// The threads make their own solvers, and each round they find the map edited.
static void query_on_threads(quarry_space *space, const char *name, const char *oracle) {
  bool has_links = strcmp(name, "auto") == 0;
  asker askers[THREADS];
  for (int i = 0; i < THREADS; i++) askers[i] = (asker){space, name, 0.4 * i};
  for (int round = 0; round < 3; round++) {
    for (int y = 0; y < 9; y++) CHECK(quarry_cell_set_open(space, 23, 14 * round + y, false, &error));
    if (has_links && round == 1) CHECK(quarry_link_add(space, AT(17, 9), AT(33, 17), NULL, &error) != 0);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, ask, &askers[i]) == 0);
    for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
    for (int i = 0; i < THREADS; i++) {
      asker alone = {space, oracle, askers[i].radius};
      ask(&alone);
      for (int k = 0; k < QUERIES; k++) CHECK(is_near(alone.costs[k], askers[i].costs[k]));
      quarry_solver_free(alone.solver);
    }
  }
  for (int i = 0; i < THREADS; i++) quarry_solver_free(askers[i].solver);
  quarry_space_free(space);
}

static void threads_query_one_map(void) {
  const char *names[] = {"auto", "jps", "prepared", "dstar-lite"};
  for (size_t i = 0; i < COUNT_OF(names); i++) query_on_threads(hall(SIDE), names[i], "dijkstra");
  quarry_navmesh_options options = quarry_navmesh_defaults();
  options.grid = hall(SIDE);
  query_on_threads(quarry_navmesh_new(&options, &error), "polyanya", "polyanya");
  quarry_space_free(options.grid);
}

// ---- Worlds ----

static void ids_go_stale(void) {
  quarry_world *world = world_in(hall(16), NULL);
  quarry_agent first = spawn(world, NULL, AT(0, 0)), chaser = spawn(world, NULL, AT(9, 9));
  CHECK(quarry_agent_chase(world, chaser, first, NULL, &error) && quarry_agent_remove(world, first, &error));
  CHECK(quarry_world_step(world, 100, &error) && spawn(world, NULL, AT(0, 0)) == 3);
  REFUSED(quarry_agent_hold(world, first, &error), QUARRY_GONE, "agent 1 is dead or removed");
  REFUSED(quarry_agent_hold(world, 4, &error), QUARRY_GONE, "has had no agent 4");
  quarry_agent_info info;
  CHECK(!quarry_agent_describe(world, first, &info) && isnan(quarry_agent_get(world, first, QUARRY_SPEED)));
  CHECK(quarry_agent_describe(world, chaser, &info) && !info.order && info.status == QUARRY_STATUS_IDLE);
  REFUSED(spawn(world, NULL, AT(4, 4)), QUARRY_INVALID, "(4, 4) is not an open place");
  REFUSED(quarry_agent_set(world, chaser, QUARRY_MASS, 0, &error), QUARRY_INVALID, "mass must be above 0");
  REFUSED(quarry_world_step(NULL, 1, &error), QUARRY_INVALID, "the world is NULL");
  quarry_world_free(world);
}

static void poses_between_ticks(void) {
  quarry_world_options options = quarry_world_defaults();
  options.rate = 10;
  quarry_world *world = world_in(hall(16), &options);
  quarry_agent gone = spawn(world, NULL, AT(9, 9)), walker = spawn(world, NULL, AT(0, 0)),
               player = spawn(world, NULL, AT(0, 8));
  CHECK(quarry_agent_remove(world, gone, &error) &&
        quarry_agent_go_to(world, walker, AT(10, 0), NULL, &error));
  CHECK(quarry_agent_carry_to(world, player, AT(0, 14), 0.6, &error) && quarry_world_step(world, 5, &error));
  quarry_pose poses[3] = {0};
  CHECK(quarry_world_poses(world, 0.25, poses, 1) == 2 && poses[1].agent == 0);
  CHECK(poses[0].agent == walker && is_near(poses[0].at.x, 0.85) && is_near(poses[0].velocity_x, 2));
  CHECK(quarry_world_poses(world, 0.5, poses, 3) == 2 && is_near(poses[1].at.y, 12.5) &&
        is_near(poses[1].facing_y, 1));
  quarry_world_free(world);
}

static void overstep(const quarry_call *call) {
  REFUSED(quarry_world_step(call->world, 1, &error), QUARRY_BUSY, "from its own callback");
  CHECK(!quarry_world_free(call->world) && strcmp(call->event, "alarm") == 0 && call->other == 7);
  ++*(int *)call->context;
}

static void machines_and_events(void) {
  int alarms = 0;
  const quarry_state states[] = {{"sleep"}, {"alert", overstep}};
  const quarry_transition transitions[] = {{"sleep", "alert", "alarm"},
                                           {"alert", "sleep", .after = 0.5, .reason = "bored"}};
  quarry_machine_options definition = quarry_machine_defaults();
  definition.states = states, definition.state_count = 2;
  definition.transitions = transitions, definition.transition_count = 2;
  definition.events = (const char *[]){"alarm"}, definition.event_count = 1;
  definition.context = &alarms;
  quarry_machine *machine = quarry_machine_new(&definition, &error);
  quarry_world *world = world_in(hall(16), NULL);
  quarry_agent guard = spawn(world, NULL, AT(0, 0));
  CHECK(quarry_world_listen(world, QUARRY_EVENT_STATE, true, &error));
  CHECK(quarry_agent_set_machine(world, guard, machine, NULL, &error) &&
        quarry_agent_go_to(world, guard, AT(2, 0), NULL, &error));
  CHECK(quarry_agent_send(world, guard, "alarm", 7, &error) && alarms == 1 &&
        quarry_agent_is_in(world, guard, "alert"));

  size_t size, count;
  void *bytes = quarry_world_save(world, &size, &error);
  REFUSED(quarry_world_restore(bytes, size, NULL, 0, NULL, &error), QUARRY_BAD_SAVE, "'machine'");
  REFUSED(quarry_world_restore(bytes, size - 1, &machine, 1, NULL, &error), QUARRY_BAD_SAVE, "damaged");
  quarry_machine *namesakes[] = {machine, quarry_machine_new(&definition, &error)};
  REFUSED(quarry_world_restore(bytes, size, namesakes, 2, NULL, &error), QUARRY_INVALID, "two machines");
  quarry_machine_free(namesakes[1]);
  quarry_save_free(bytes);
  quarry_machine_free(machine);

  quarry_world *worlds[] = {world, quarry_world_clone(world, NULL, &error)};
  for (int i = 0; i < 2; i++) {
    CHECK(quarry_world_step(worlds[i], 90, &error));
    const quarry_event *events = quarry_world_events(worlds[i], &count);
    CHECK(count == 3 && strcmp(events[0].to, "alert") == 0 && strcmp(events[1].reason, "bored") == 0);
    CHECK(events[2].kind == QUARRY_EVENT_ARRIVED && events[2].tick == 60 && events[2].at.x == 2 &&
          !events[2].to);
    CHECK(quarry_world_step(worlds[i], 1, &error) && (quarry_world_events(worlds[i], &count), count == 0));
    CHECK(quarry_world_free(worlds[i]));
  }
}

// Two teams on patrol, who watch one another and meet on their beats.
static quarry_world *new_crowd(int count, const quarry_world_options *options) {
  quarry_world *world = world_in(hall(96), options);
  for (int i = 0; i < count; i++) {
    quarry_point beat[2];
    CHECK(quarry_world_random_point(world, &beat[0], &error) &&
          quarry_world_random_point(world, &beat[1], &error));
    quarry_agent agent = spawn(world, i % 2 ? "red" : "blue", beat[0]);
    CHECK(quarry_agent_set(world, agent, QUARRY_SPEED, 12, &error) &&
          quarry_agent_patrol(world, agent, beat, 2, NULL, &error));
  }
  return world;
}

typedef struct job {
  quarry_task *task;
  int index;
  void *batch;
} job;

static void *do_job(void *argument) {
  job *self = argument;
  return self->task(self->index, self->batch), NULL;
}

static void run_on_new_threads(quarry_task *task, int count, void *batch, void *context) {
  pthread_t threads[THREADS];
  job jobs[THREADS];
  CHECK(count > 1 && count <= THREADS);
  for (int i = 0; i < count; i++)
    jobs[i] = (job){task, i, batch}, CHECK(pthread_create(&threads[i], NULL, do_job, &jobs[i]) == 0);
  for (int i = 0; i < count; i++) CHECK(pthread_join(threads[i], NULL) == 0);
  ++*(int *)context;
}

static void the_games_job_system(void) {
  int batches = 0;
  quarry_world_options options = quarry_world_defaults();
  options.threads = THREADS, options.run_tasks = run_on_new_threads, options.context = &batches;
  quarry_world *shared = new_crowd(400, &options), *alone = new_crowd(400, NULL);
  CHECK(quarry_world_step(shared, 20, &error) && quarry_world_step(alone, 20, &error));
  CHECK(batches >= 3 * 20 && quarry_world_hash(shared) == quarry_world_hash(alone));
  quarry_world_free(shared);
  quarry_world_free(alone);
}

typedef struct ledger {
  long calls, bytes;
} ledger;

static void *allocate(size_t size, void *context) {
  ((ledger *)context)->calls++, ((ledger *)context)->bytes += (long)size;
  return malloc(size);
}

static void release(void *block, size_t size, void *context) {
  ((ledger *)context)->bytes -= (long)size;
  free(block);
}

// Buffers grow at first, to the most that the world has needed.
static void steady_ticks_allocate_nothing(void) {
  ledger spent = {0};
  CHECK(quarry_set_allocator(&(quarry_allocator){allocate, release, &spent}, &error));
  quarry_world *world = new_crowd(40, NULL);
  CHECK(quarry_agent_chase(world, 2, 1, NULL, &error) &&
        quarry_world_listen(world, QUARRY_EVENT_SEEN, true, &error));
  REFUSED(quarry_set_allocator(NULL, &error), QUARRY_INVALID, "until every object");
  long before = 0;
  size_t events = 0, count;
  for (int tick = -6000; tick < 1200; tick++) {
    if (tick == 0) before = spent.calls, events = 0;
    quarry_pose poses[40];
    CHECK(quarry_agent_carry_to(world, 1, AT(9 + abs(tick % 600) / 9.0, 8), 0, &error) &&
          quarry_world_step(world, 1, &error));
    quarry_world_events(world, &count);
    events += count;
    CHECK(quarry_world_poses(world, 0.5, poses, 40) == 40);
  }
  if (spent.calls != before) fprintf(stderr, "%ld allocations\n", spent.calls - before);
  CHECK(before > 0 && events > 100 && spent.calls == before);
  quarry_world_free(world);
  CHECK(spent.bytes == 0 && quarry_set_allocator(NULL, &error));
}

typedef struct picture {
  double area;
  int discs, lines;
  quarry_world *world;
} picture;

static void add_polygon(const quarry_point *corners, int count, uint32_t colour, void *context) {
  (void)colour;
  for (int i = 0; i < count; i++)
    ((picture *)context)->area +=
        (corners[i].x * corners[(i + 1) % count].y - corners[i].y * corners[(i + 1) % count].x) / 2;
}

static void add_line(quarry_point from, quarry_point to, uint32_t colour, void *context) {
  (void)from, (void)to, (void)colour;
  ((picture *)context)->lines++;
}

static void add_disc(quarry_point centre, double radius, uint32_t colour, void *context) {
  (void)colour;
  picture *self = context;
  self->discs += centre.x == 3 && radius == 0.2;
  REFUSED(quarry_agent_remove(self->world, 1, &error), QUARRY_BUSY, "being drawn");
}

static void drawing(void) {
  picture drawn = {.world = world_in(hall(16), NULL)};
  spawn(drawn.world, NULL, AT(3, 3));
  uint64_t hash = quarry_world_hash(drawn.world);
  quarry_pen pen = quarry_pen_defaults();
  pen.polygon = add_polygon, pen.line = add_line, pen.disc = add_disc, pen.context = &drawn;
  pen.layers = QUARRY_DRAW_TERRAIN | QUARRY_DRAW_BODIES;
  CHECK(quarry_world_draw(drawn.world, &pen, &error) && quarry_world_hash(drawn.world) == hash);
  CHECK(drawn.area == 16 * 16 && drawn.discs == 1 && drawn.lines == 1);
  quarry_world_free(drawn.world);
}

int main(int count, char **words) {
#define USE(name)                                                                                            \
  { #name, name }
  static const struct {
    const char *name;
    void (*run)(void);
  } uses[] = {USE(maps_as_typed),
              USE(paths_whole_and_in_slices),
              USE(terrain_and_tactics),
              USE(threads_query_one_map),
              USE(ids_go_stale),
              USE(poses_between_ticks),
              USE(machines_and_events),
              USE(the_games_job_system),
              USE(steady_ticks_allocate_nothing),
              USE(drawing)};
  for (size_t i = 0; i < COUNT_OF(uses); i++) {
    if (count == 1) puts(uses[i].name);
    if (count == 2 && strcmp(words[1], uses[i].name) == 0) return uses[i].run(), 0;
  }
  return count != 1;
}
