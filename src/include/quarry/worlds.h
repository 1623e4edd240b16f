// # Worlds
//
// One thread at a time may use a world. The same calls give the same run on every machine, with any number of
// threads.

// ## Making and stepping

// A share of a tick's work.
typedef void quarry_task(int index, void *batch);
// The game's job system. It calls `task(index, batch)` once for each index from 0 to `count - 1`, in any
// order and on any threads, and returns when all have. No task waits for another.
typedef void quarry_run_tasks(quarry_task *task, int count, void *batch, void *context);

// How time passes and bodies move.
typedef enum quarry_motion {
  QUARRY_CONTINUOUS,   // bodies walk, as their space has them do
  QUARRY_STEPS,        // a tick is a turn, agents stand on nodes, and a speed is so many moves a turn
  QUARRY_STEPS_BY_TEAM // the same, but in each turn the teams move one after another, as they first spawned
} quarry_motion;

// A world. For the rates and the budget, the default of 0 stands for the usual.
typedef struct quarry_world_options {
  uint64_t seed;        // 1 by default
  quarry_motion motion; // continuous by default
  double rate;          // ticks a second: usually 60, or 1 in steps
  double think_rate;    // how often a second each agent looks round and thinks: 10, or every turn
  int64_t budget;       // expansions a tick, for all searches together: 100,000, or no limit in steps

  // These three are not saved, and never change how a run plays out.
  int threads;                 // how many share a tick, the caller included; 1 by default
  quarry_run_tasks *run_tasks; // if it is given, Quarry starts no thread of its own
  void *context;               // for `run_tasks` and for quarry_world_context
  uint64_t reserved[16];
} quarry_world_options;

quarry_world_options quarry_world_defaults(void);
// Makes a world with no agents.
quarry_world *quarry_world_new(quarry_space *space, const quarry_world_options *options, quarry_error *error);
// Frees a world. From inside one of its own callbacks it does nothing, and returns false.
bool quarry_world_free(quarry_world *world);

// Runs whole ticks. A failure ends its tick early, so the world may then differ from its peers.
bool quarry_world_step(quarry_world *world, int ticks, quarry_error *error);

// How many ticks have run.
int64_t quarry_world_tick(const quarry_world *world);
// How many seconds those come to.
double quarry_world_time(const quarry_world *world);
// A hash of all that decides the future, or 0 if memory runs out. `quarry run` prints it in hexadecimal.
uint64_t quarry_world_hash(quarry_world *world);
// The world's space. It belongs to the world, so do not free it.
quarry_space *quarry_world_space(quarry_world *world);
// The `context` of its options.
void *quarry_world_context(const quarry_world *world);
// Gets a place in the largest connected area, from the world's own random stream.
bool quarry_world_random_point(quarry_world *world, quarry_point *point, quarry_error *error);

// ## Events

// What can happen to an agent.
typedef enum quarry_event_kind {
  QUARRY_EVENT_ARRIVED,     // at its place, or at a point of its patrol
  QUARRY_EVENT_CAUGHT,      // it has caught `other`
  QUARRY_EVENT_STUCK,       // it has made no progress for three seconds
  QUARRY_EVENT_UNREACHABLE, // there is no way to its goal
  QUARRY_EVENT_SEEN,        // it has caught sight of `other`
  QUARRY_EVENT_LOST,        // it has lost sight of `other`
  QUARRY_EVENT_HEARD,       // a noise, made by `other` or by nobody
  QUARRY_EVENT_HIT,         // by `other`
  QUARRY_EVENT_DIED,        // `other` struck last
  QUARRY_EVENT_BROKE,       // the obstacle `other`
  QUARRY_EVENT_LINK,        // it is taking the link `other`
  QUARRY_EVENT_STATE        // its machine has changed state
} quarry_event_kind;

// Something that has happened.
typedef struct quarry_event {
  quarry_event_kind kind;
  quarry_agent agent;
  uint32_t other; // an agent, an obstacle or a link; or 0
  int64_t tick;
  quarry_point at;                // where the agent stood
  const char *from, *to, *reason; // of a change of state; otherwise NULL
  uint64_t reserved[4];
} quarry_event;

// The events of the latest quarry_world_step, in order. They last until the next. Pass over a kind that you
// do not know, as later versions may add some.
const quarry_event *quarry_world_events(quarry_world *world, size_t *count);
// Chooses whether a kind of event is listed. At first all are but QUARRY_EVENT_SEEN, QUARRY_EVENT_LOST and
// QUARRY_EVENT_STATE, which take work to report. Once sightings have been asked for, watchers remember
// everyone that they see even in a crowd, so games in lockstep must all make the same choice.
bool quarry_world_listen(quarry_world *world, quarry_event_kind kind, bool wanted, quarry_error *error);

// ## Everybody at once

// What a game needs to draw an agent.
typedef struct quarry_pose {
  quarry_agent agent;
  quarry_point at;
  double facing_x, facing_y;     // a unit vector
  double velocity_x, velocity_y; // over the latest tick, in cells a second
} quarry_pose;

// Copies the poses of as many living agents as fit, in order of id, and returns how many are alive. They are
// `fraction` of the way through the latest tick: 0 is where it found them, and 1 is where they are now.
size_t quarry_world_poses(const quarry_world *world, double fraction, quarry_pose *poses, size_t capacity);
// The agent nearest to a point and within `range` of it, or 0. `team` may be NULL for any, and `except` 0.
quarry_agent quarry_world_nearest(quarry_world *world, quarry_point point, double range, const char *team,
                                  quarry_agent except);
// Copies the ids of as many agents within `range` of a point as fit, lowest first, and returns how many there
// are.
size_t quarry_world_within(quarry_world *world, quarry_point point, double range, const char *team,
                           quarry_agent *agents, size_t capacity);
// Makes a noise that carries `range` cells along the paths of the space. `source` may be 0.
bool quarry_world_noise(quarry_world *world, quarry_point at, double range, quarry_agent source,
                        quarry_error *error);

// ## Obstacles
//
// An obstacle blocks some cells of a square grid or of hexagons. It can be moved, attacked and broken.

// An obstacle. It covers the cell at `at`, unless it is given one of the three shapes.
typedef struct quarry_obstacle_options {
  quarry_point at;
  int columns, rows;         // a rectangle, of which `at` is in the first column and the first row
  double radius;             // the cells whose centres are this near to that of the cell at `at`
  const quarry_point *cells; // the cells at these points, in place of `at`
  size_t cell_count;
  double health; // INFINITY, the default, for one that cannot be broken
  uint64_t reserved[16];
} quarry_obstacle_options;

quarry_obstacle_options quarry_obstacle_defaults(void);
// Drops an obstacle. All its cells must be open.
quarry_obstacle quarry_obstacle_add(quarry_world *world, const quarry_obstacle_options *options,
                                    quarry_error *error);
// Gets its place and its health, either of which may be NULL. It returns false for one that is gone.
bool quarry_obstacle_get(const quarry_world *world, quarry_obstacle obstacle, quarry_point *at,
                         double *health);
// Sets its health. At 0 it is removed.
bool quarry_obstacle_set_health(quarry_world *world, quarry_obstacle obstacle, double health,
                                quarry_error *error);
// Takes health. If none is left it falls, and `attacker`, which may be 0, gets QUARRY_EVENT_BROKE.
bool quarry_obstacle_hurt(quarry_world *world, quarry_obstacle obstacle, double damage, quarry_agent attacker,
                          quarry_error *error);
// Shifts it so that its first cell is at `to`. There must be room.
bool quarry_obstacle_move(quarry_world *world, quarry_obstacle obstacle, quarry_point to,
                          quarry_error *error);
// Moves it a cell at a time, in straight lines from point to point and round again, at `speed` cells a
// second.
bool quarry_obstacle_patrol(quarry_world *world, quarry_obstacle obstacle, const quarry_point *points,
                            size_t count, double speed, quarry_error *error);

// ## Saves and clones
//
// A restored world and a clone go on exactly as the original does. Each has a space of its own.

// Returns the whole world as `*size` bytes, which open on any machine, and in Lua.
void *quarry_world_save(quarry_world *world, size_t *size, quarry_error *error);
// Frees those bytes.
void quarry_save_free(void *bytes);
// Makes a world from a save. `machines` must hold those that its agents use, which are found by name, so no
// two may share one. Of the options, only `threads`, `run_tasks` and `context` count. A save from Lua opens
// without its `data`; it must have no timers.
quarry_world *quarry_world_restore(const void *bytes, size_t size, quarry_machine *const *machines,
                                   size_t machine_count, const quarry_world_options *options,
                                   quarry_error *error);
// Makes a copy of a world. Of the options, the same three count; NULL keeps those of the original.
quarry_world *quarry_world_clone(quarry_world *world, const quarry_world_options *options,
                                 quarry_error *error);
