// Worlds, agents and brains as Lua values. A script's world is a table, whose field `core` is the C world's
// handle. The Lua half keeps its own values for a world as fields of that handle.
#pragma once

#include "bind/bind.h"
#include "sim/rules/brains/tree.h"
#include "sim/world.h"

// ---- worlds.c ----

// What the engine hands to each callback. It says where the Lua call that entered the engine has left its
// working values on the stack.
typedef struct qy_lua_host {
  lua_State *L;
  int base;
  lua_KFunction resume; // goes on with `step` after a callback has yielded
  lua_KContext ticks_left;
  int64_t *searched, searched_before; // see qy_lua_count_search; what that was when the callback began
  bool has_world;
  qy_id inherited; // a copy began with the agents up to this id
} qy_lua_host;

// A core's user values. The first three are tables: those of qy_lua_push_kept by name; agents' handles by id;
// and, by id too, the `data` of a copy's agents that have no handle yet.
enum { QY_LUA_KEPT = 1, QY_LUA_HANDLES, QY_LUA_UNCLAIMED_DATA, QY_LUA_SCRIPTS_WORLD, QY_LUA_OWNER };

void qy_lua_define_world_types(lua_State *L, const luaL_Reg *methods);

// Pushes an empty core for the script's world at `world`, and fills `host`. Make the C world with that, and
// store it in the core.
qy_world **qy_lua_new_world(lua_State *L, int world, qy_host *host);
static inline qy_lua_host *qy_lua_host_of(const qy_world *world) { return world->rules->host.context; }

// The world of the core at an index, which may be in mid-phase.
qy_world *qy_lua_core_world(lua_State *L, int index);
// Takes a script's world or its core, which must not be in mid-phase, and leaves the core in its place.
qy_world *qy_lua_world(lua_State *L, int index);
// Pushes one of the tables that a core keeps, which is made when first asked for.
void qy_lua_push_kept(lua_State *L, int core, const char *name);

// Only where `world->busy` is false may a script change the world.
static inline void qy_lua_check_idle(lua_State *L, const qy_world *world) {
  if (world->busy) qy_lua_fail(L, "the world cannot be used from inside a solver or a heuristic");
}

// The team that an argument names: QY_NO_GROUP for nil, and the count of teams for one that does not exist.
// `owner` is the index of the core or of one of its agents.
int qy_lua_team(lua_State *L, int index, int owner, const qy_world *world);

// Gives Lua the settings as a table of rules for quarry.options.
void qy_lua_push_settings(lua_State *L, const qy_setting *settings);
// Copies the numbers that a table of options has.
void qy_lua_read_settings(lua_State *L, int table, const qy_setting *settings, void *options);

// ---- agents.c ----

// Once the world has forgotten its agent, a handle holds a copy of what was left.
typedef struct qy_lua_agent_handle {
  qy_world **world; // what the core points to
  const qy_lua_type *type;
  qy_agent *remains;
  qy_id id;
} qy_lua_agent_handle;

// A handle's user values. The brain is kept alive there; the remains' own user value is the last state.
enum { QY_LUA_DATA = 1, QY_LUA_CORE, QY_LUA_BRAIN, QY_LUA_REMAINS };

extern const qy_lua_type qy_lua_agent_type;

// NULL for any other value.
static inline qy_lua_agent_handle *qy_lua_test_agent(lua_State *L, int index) {
  qy_lua_agent_handle *handle = lua_touserdata(L, index);
  return handle && lua_rawlen(L, index) == sizeof *handle && handle->type == &qy_lua_agent_type ? handle
                                                                                                : NULL;
}

// Living or dead. The pointer lasts only until the next call that can run Lua or spawn.
qy_agent *qy_lua_agent(lua_State *L, int index);
qy_world *qy_lua_agent_world(lua_State *L, int index);
// The usual case of qy_lua_agent and qy_lua_counterpart, done quickly: the agent at an index if it is alive
// in `*world`, which is set if it is NULL. Otherwise NULL.
static inline qy_agent *qy_lua_quick_agent(lua_State *L, int index, qy_world **world) {
  const qy_lua_agent_handle *handle = qy_lua_test_agent(L, index);
  if (handle && !*world) *world = *handle->world;
  return handle && *world && *handle->world == *world ? qy_world_agent(*world, handle->id) : NULL;
}
// An agent that must be alive, in a world that may be changed. `cannot` ends the message.
qy_agent *qy_lua_living_agent(lua_State *L, int index, const char *cannot);
// The agent at `index` as the world of the agent at 1 has it, or NULL where it belongs to another world.
// While a copy runs a brain that it shares with its original, the original's agents stand for the copy's own.
qy_agent *qy_lua_counterpart(lua_State *L, int index);
// The id of the obstacle at `index`, by the same rule; QY_NOBODY for any other value.
qy_id qy_lua_test_obstacle(lua_State *L, int index);
// The last argument of a method of the agent at 1: a point, two numbers, or an agent's counterpart.
qy_point qy_lua_place(lua_State *L, int index, const char *what);

// Pushes the one handle of an obstacle or an agent, which is made when first asked for; or nil, for one that
// is forgotten. `owner` is the index of the core or of one of its agents.
void qy_lua_push_agent(lua_State *L, int owner, qy_id id);
// Pushes a handle for remains, which the caller fills.
qy_lua_agent_handle *qy_lua_new_remains(lua_State *L, int core, qy_id id);
// Moves what is left of an agent into its handle, if it has one.
void qy_lua_keep_remains(lua_State *L, int core, const qy_agent *agent);

// ---- callbacks.c ----

// C finds Lua values by an address, in a weak table: something else must keep them alive.
void qy_lua_register(lua_State *L, const void *address, int index);
int qy_lua_push_registered(lua_State *L, const void *address);

// Callbacks for the Lua function at an index, which is registered. They differ in what it is called with.
typedef enum qy_lua_role {
  QY_LUA_ENTER,   // the subject, and the other party
  QY_LUA_UPDATE,  // the subject, and seconds
  QY_LUA_EXIT,    // the subject
  QY_LUA_THINK,   // the agent and seconds, then any event and its other party
  QY_LUA_HANDLER, // the agent, and the other party or the change of state
  QY_LUA_TIMER,   // the world
} qy_lua_role;
qy_action qy_lua_action(lua_State *L, int index, qy_lua_role role);
qy_test qy_lua_test(lua_State *L, int index);
qy_measure qy_lua_measure(lua_State *L, int index);
// For a tree's action, which gets the subject, seconds and the other party; or its order, with no seconds.
qy_task qy_lua_task(lua_State *L, int index, bool orders);

// Calls a script's method of pursuit with the first of `others`, or one of evasion with a list of them.
void qy_lua_ask_method(qy_world *world, qy_id agent, const qy_method *method, const qy_id *others,
                       size_t count, qy_point *place);

// Call one of these just before any engine function that may run callbacks, and leave what it pushes on the
// stack. The first takes the index of a core or of one of its agents, and the second that of any subject.
void qy_lua_enter_world(lua_State *L, int owner, const qy_world *world);
void qy_lua_enter_mind(lua_State *L, int subject, qy_mind *mind);

void qy_lua_forget_agent(qy_world *world, const qy_agent *agent);
void qy_lua_forget_obstacle(qy_world *world, const qy_obstacle *obstacle);

// ---- modules/methods.c ----

// A built-in or registered method, or NULL.
const qy_method *qy_lua_method(lua_State *L, const char *name, bool evades);

// ---- modules/brains.c ----

// The brain of a machine, a tree or a function, or NULL for any other value.
qy_brain *qy_lua_brain(lua_State *L, int index);
// Pushes what `agent.brain` gives for the agent at an index.
void qy_lua_push_mind(lua_State *L, int agent, qy_mind *mind);
// The mind of a quarry.Brain, or NULL for any other value.
qy_mind *qy_lua_test_mind(lua_State *L, int index);
