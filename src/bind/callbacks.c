// How the engine's callbacks reach Lua. They use lua_call, so an error in one jumps straight out of the
// engine, with its traceback whole; the engine allows for that.
#include "bind/custom.h"
#include "bind/links.h"
#include "bind/spaces.h"
#include "bind/worlds.h"

// The working values of a call into the engine, from the host's `base` on.
enum { REGISTERED, SUBJECT, HANDLES = SUBJECT, CORE };

static const char registered_key = 0;

static void push_registry(lua_State *L) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &registered_key) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_newtable(L);
  qy_lua_set_string(L, "__mode", "v");
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &registered_key);
}

void qy_lua_register(lua_State *L, const void *address, int index) {
  index = lua_absindex(L, index);
  push_registry(L);
  lua_pushvalue(L, index);
  lua_rawsetp(L, -2, address);
  lua_pop(L, 1);
}

int qy_lua_push_registered(lua_State *L, const void *address) {
  push_registry(L);
  int type = lua_rawgetp(L, -1, address);
  lua_remove(L, -2);
  return type;
}

// The expansions of the searches that scripts have made, and that no team has been charged for.
static int64_t *search_count(lua_State *L) {
  static const char key = 0;
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &key) == LUA_TNIL) {
    lua_pop(L, 1);
    *(int64_t *)lua_newuserdatauv(L, sizeof(int64_t), 0) = 0;
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &key);
  }
  int64_t *count = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return count;
}

void qy_lua_count_search(lua_State *L, int64_t expanded) { *search_count(L) += expanded; }

static void charge_searches(qy_world *world, qy_id id, const qy_lua_host *host) {
  const qy_agent *agent =
      world && *host->searched != host->searched_before ? qy_world_recall(world, id) : NULL;
  if (!agent) return;
  world->teams.items[agent->team].own_expansions += *host->searched - host->searched_before;
  *host->searched = host->searched_before;
}

static void enter(lua_State *L, qy_lua_host *host) {
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  if (!host->searched) host->searched = search_count(L);
  push_registry(L);
  host->L = L;
  host->base = lua_gettop(L);
}

void qy_lua_enter_world(lua_State *L, int owner, const qy_world *world) {
  enter(L, qy_lua_host_of(world));
  if (qy_lua_test_agent(L, owner))
    lua_getiuservalue(L, owner, QY_LUA_CORE);
  else
    lua_pushvalue(L, owner);
  lua_getiuservalue(L, -1, QY_LUA_HANDLES);
  lua_insert(L, -2);
}

// A subject with no world is dead while its field `alive` is false.
static void check_alive(lua_State *L, int subject, qy_mind *mind) {
  if (!lua_istable(L, subject) && !qy_lua_type_of(L, subject)) return;
  mind->dead = lua_getfield(L, subject, "alive") == LUA_TBOOLEAN && !lua_toboolean(L, -1);
  lua_pop(L, 1);
}

void qy_lua_enter_mind(lua_State *L, int subject, qy_mind *mind) {
  if (mind->agent != QY_NOBODY) {
    if (mind->world) qy_lua_check_idle(L, mind->world), qy_lua_enter_world(L, subject, mind->world);
    return;
  }
  check_alive(L, subject, mind);
  enter(L, mind->host);
  lua_pushvalue(L, subject);
}

static void push_agent(const qy_lua_host *host, qy_id id) {
  if (lua_rawgeti(host->L, host->base + HANDLES, id) != LUA_TNIL || id == QY_NOBODY) return;
  lua_pop(host->L, 1);
  qy_lua_push_agent(host->L, host->base + CORE, id);
}

// Pushes the function and its first argument. The copy of the host outlasts any call back into the engine.
static qy_lua_host begin_call(const qy_call *call, const void *function) {
  qy_lua_host host = *(const qy_lua_host *)call->host;
  host.searched_before = *host.searched;
  lua_rawgetp(host.L, host.base + REGISTERED, function);
  if (host.has_world)
    push_agent(&host, call->agent);
  else
    lua_pushvalue(host.L, host.base + SUBJECT);
  enum { HEADER = 104 }; // about what Lua keeps in front of a handle
  if (host.has_world && call->mind && !call->mind->subject && lua_touserdata(host.L, -1))
    call->mind->subject = (const char *)lua_touserdata(host.L, -1) - HEADER;
  return host;
}

static void make_call(const qy_call *call, const qy_lua_host *host, int arguments, int results) {
  lua_call(host->L, arguments, results);
  charge_searches(call->world, call->agent, host);
  if (!host->has_world && call->mind) check_alive(host->L, host->base + SUBJECT, call->mind);
  *(qy_lua_host *)call->host = *host;
}

// A yield jumps out of the engine as an error does, and the tick is taken up again after this callback. That
// suits one which is all of its job, and so not a machine's.
static void make_yielding_call(const qy_call *call, const qy_lua_host *host, int arguments) {
  lua_callk(host->L, arguments, 0, host->ticks_left, host->resume);
  if (call->mind) charge_searches(call->world, call->agent, host);
  *(qy_lua_host *)call->host = *host;
}

// What a script sends with an event waits in the second user value of the mind's handle.
static void push_other(const qy_call *call, const qy_lua_host *host) {
  lua_State *L = host->L;
  int top = lua_gettop(L);
  if (call->payload && lua_rawgetp(L, host->base + REGISTERED, call->mind) != LUA_TNIL) {
    lua_getiuservalue(L, -1, 2);
    lua_rawgeti(L, -1, call->payload);
  } else if (call->other && call->event == QY_EVENT_LINK && call->world) {
    qy_lua_push_link(L, call->world->space, call->other);
  } else if (call->other) {
    push_agent(host, call->other);
  } else {
    lua_pushnil(L);
    if (!call->payload) return;
  }
  lua_copy(L, -1, top + 1);
  lua_settop(L, top + 1);
}

static void run_enter(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  push_other(call, &host);
  make_call(call, &host, 2, 0);
}

static void run_update(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  lua_pushnumber(host.L, call->seconds);
  make_call(call, &host, 2, 0);
}

static void run_exit(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  make_call(call, &host, 1, 0);
}

static void run_think(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  lua_pushnumber(host.L, call->seconds);
  if (call->has_event) lua_pushstring(host.L, qy_event_names[call->event]), push_other(call, &host);
  make_yielding_call(call, &host, call->has_event ? 4 : 2);
}

static void run_handler(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  if (call->change) {
    lua_pushstring(host.L, call->change->to);
    lua_pushstring(host.L, call->change->from);
    lua_pushstring(host.L, call->change->reason);
  } else {
    push_other(call, &host);
  }
  make_yielding_call(call, &host, call->change ? 4 : 2);
}

static void run_timer(const qy_call *call, void *function) {
  qy_lua_host host = *(const qy_lua_host *)call->host;
  lua_State *L = host.L;
  lua_rawgetp(L, host.base + REGISTERED, function);
  if (!qy_world_timer(call->world, call->timer)) {
    qy_lua_push_kept(L, host.base + CORE, "timers");
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)call->timer);
    lua_pop(L, 1);
  }
  lua_getiuservalue(L, host.base + CORE, QY_LUA_SCRIPTS_WORLD);
  make_yielding_call(call, &host, 1);
}

static bool holds(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  if (call->has_event) push_other(call, &host);
  make_call(call, &host, 1 + call->has_event, 1);
  bool held = lua_toboolean(host.L, -1);
  lua_pop(host.L, 1);
  return held;
}

static double take(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  lua_State *L = host.L;
  make_call(call, &host, 1, 1);
  if (lua_type(L, -1) != LUA_TNUMBER) {
    lua_Debug where;
    lua_rawgetp(L, host.base + REGISTERED, function);
    lua_getinfo(L, ">S", &where);
    qy_lua_fail(L, "the value for %s '%s' is %s, not a number (see the function at %s:%d)",
                call->mind->brain->kind == &qy_tree_kind ? "a node of a tree in the state"
                                                         : "a transition of",
                call->mind->state, qy_lua_describe(L, -1), where.short_src, where.linedefined);
  }
  double value = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return value;
}

// Pops what a leaf gave: false, "failure" or "running"; anything else but a string is a success.
static qy_tree_status pop_status(lua_State *L) {
  const char *word = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
  bool fails = word ? strcmp(word, "failure") == 0 : lua_isboolean(L, -1) && !lua_toboolean(L, -1);
  bool runs = word && strcmp(word, "running") == 0;
  if (word && !fails && !runs && strcmp(word, "success") != 0)
    qy_lua_fail(L, "a tree's action gave '%s', which is not 'running', 'success' or 'failure'", word);
  lua_pop(L, 1);
  return fails ? QY_FAILURE : runs ? QY_RUNNING : QY_SUCCESS;
}

static qy_tree_status run_action(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  lua_pushnumber(host.L, call->seconds);
  push_other(call, &host);
  make_call(call, &host, 3, 1);
  return pop_status(host.L);
}

static qy_tree_status run_order(const qy_call *call, void *function) {
  qy_lua_host host = begin_call(call, function);
  push_other(call, &host);
  make_call(call, &host, 2, 1);
  return pop_status(host.L);
}

// The function may give a point, an agent, two numbers, or nothing to stay where it is.
void qy_lua_ask_method(qy_world *world, qy_id agent, const qy_method *method, const qy_id *others,
                       size_t count, qy_point *place) {
  const qy_call call = {.world = world, .host = qy_lua_host_of(world), .agent = agent};
  qy_lua_host host = *qy_lua_host_of(world);
  lua_State *L = host.L;
  int top = lua_gettop(L), function = top + 2, result = top + 3;
  host.searched_before = *host.searched;
  qy_lua_push_function_of(L, method);
  lua_pushvalue(L, function);
  push_agent(&host, agent);
  if (method->evades) lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push_agent(&host, others[i]);
    if (method->evades) lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  make_call(&call, &host, 2, 2);
  if (lua_toboolean(L, result)) {
    lua_Debug where;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">S", &where);
    const char *what = lua_pushfstring(L, "the place that the method '%s' (%s:%d) gives", method->name,
                                       where.short_src, where.linedefined);
    *place = qy_lua_point_or_numbers(L, &result, what);
  }
  lua_settop(L, top);
}

// NULL for nil.
static void *register_function(lua_State *L, int index) {
  if (lua_isnoneornil(L, index)) return NULL;
  luaL_checktype(L, index, LUA_TFUNCTION);
  qy_lua_register(L, lua_topointer(L, index), index);
  return (void *)lua_topointer(L, index);
}

qy_action qy_lua_action(lua_State *L, int index, qy_lua_role role) {
  static void (*const runs[])(const qy_call *, void *) = {
      [QY_LUA_ENTER] = run_enter, [QY_LUA_UPDATE] = run_update,   [QY_LUA_EXIT] = run_exit,
      [QY_LUA_THINK] = run_think, [QY_LUA_HANDLER] = run_handler, [QY_LUA_TIMER] = run_timer};
  void *function = register_function(L, index);
  return (qy_action){function ? runs[role] : NULL, function};
}

qy_test qy_lua_test(lua_State *L, int index) {
  void *function = register_function(L, index);
  return (qy_test){function ? holds : NULL, function};
}

qy_measure qy_lua_measure(lua_State *L, int index) {
  void *function = register_function(L, index);
  return (qy_measure){function ? take : NULL, function};
}

qy_task qy_lua_task(lua_State *L, int index, bool orders) {
  void *function = register_function(L, index);
  return (qy_task){!function ? NULL : orders ? run_order : run_action, function};
}

void qy_lua_forget_agent(qy_world *world, const qy_agent *agent) {
  const qy_lua_host *host = qy_lua_host_of(world);
  qy_lua_keep_remains(host->L, host->base + CORE, agent);
}

// The handle is a table, which keeps the place where the obstacle last stood.
void qy_lua_forget_obstacle(qy_world *world, const qy_obstacle *obstacle) {
  const qy_lua_host *host = qy_lua_host_of(world);
  lua_State *L = host->L;
  qy_lua_push_kept(L, host->base + CORE, "obstacles");
  if (lua_rawgeti(L, -1, obstacle->id) == LUA_TTABLE) {
    lua_pushliteral(L, "last_place");
    qy_lua_push_point(L, world->space->kind->point_of(world->space, obstacle->cells.items[0]), false);
    lua_rawset(L, -3);
    lua_pushliteral(L, "last_cells");
    qy_lua_push_cells(L, world->space, obstacle->cells.items, obstacle->cells.count);
    lua_rawset(L, -3);
  }
  lua_pushnil(L);
  lua_rawseti(L, -3, obstacle->id);
  lua_pop(L, 2);
}
