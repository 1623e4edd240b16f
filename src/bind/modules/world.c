// Making a world, stepping it, and its agents, timers and handlers. The methods of "quarry.World" are the
// script's own. Those of "quarry.CoreWorld" are for quarry/world/, which checks tables of options first.
#include <inttypes.h>
#include <stdio.h>

#include "bind/solvers.h"
#include "bind/spaces.h"
#include "bind/terrain.h"
#include "bind/worlds.h"
#include "space/areas.h"

static bool flag_in(lua_State *L, int table, const char *name, bool initial) {
  bool flag = lua_getfield(L, table, name) == LUA_TNIL ? initial : lua_toboolean(L, -1);
  lua_pop(L, 1);
  return flag;
}

// core.new_world(script's world, space, checked options) gives the script's world its `core`.
static int new_world(lua_State *L) {
  qy_space *space = qy_lua_space(L, 2);
  lua_getfield(L, 3, "motion");
  qy_world_options options =
      qy_world_defaults_in((qy_world_motion)luaL_checkoption(L, -1, "continuous", qy_world_motion_names));
  qy_lua_read_settings(L, 3, qy_world_settings, &options);
  if (lua_getfield(L, 3, "seed") != LUA_TNIL) options.seed = (uint64_t)lua_tointeger(L, -1);
  if (lua_getfield(L, 3, "threads") != LUA_TNIL) options.threads = (int)lua_tointeger(L, -1);
  if (lua_getfield(L, 3, "budget") != LUA_TNIL)
    options.budget = (int64_t)qy_clamp(lua_tonumber(L, -1), 1, 0x1p60);
  lua_getfield(L, 3, "turns");
  options.turns = (qy_turn_order)luaL_checkoption(L, -1, "together", qy_turn_order_names);
  qy_host host;
  qy_error error;
  qy_world **world = qy_lua_new_world(L, 1, &host);
  if (!(*world = qy_world_new(space, &options, &host, &error))) qy_lua_raise(L, &error);
  lua_pushvalue(L, 2);
  qy_lua_set_extra(L, -2, "space");
  return 0;
}

// The `__index` of a script's world. Its upvalue is the class.
static int get(lua_State *L) {
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL || lua_type(L, 2) != LUA_TSTRING) return 1;
  lua_pushliteral(L, "core");
  if (lua_rawget(L, 1) == LUA_TNIL) return 1;
  const qy_world *world = qy_lua_core_world(L, -1);
  const char *name = lua_tostring(L, 2);
  if (strcmp(name, "time") == 0)
    lua_pushnumber(L, qy_world_time(world));
  else if (strcmp(name, "tick") == 0)
    lua_pushinteger(L, world->tick);
  else if (strcmp(name, "stopped") == 0)
    lua_pushstring(L, world->stopped);
  else if (strcmp(name, "rate") == 0)
    qy_lua_push_coordinate(L, world->options.rate);
  else if (strcmp(name, "seed") == 0)
    lua_pushinteger(L, (lua_Integer)world->options.seed);
  else if (strcmp(name, "space") == 0)
    lua_getfield(L, -1, name);
  else if (strcmp(name, "series") == 0)
    lua_getfield(L, 1, "all_series"), lua_pushvalue(L, 1), lua_call(L, 1, 1);
  else
    return 0;
  return 1;
}

static int world_indexer(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_pushcclosure(L, get, 1);
  return 1;
}

enum { STEP_SLOTS = 2 }; // the core, and the core again as a value to be closed

static int run_ticks(lua_State *L, int status, lua_KContext ticks) {
  qy_world *world = qy_lua_core_world(L, 1);
  qy_lua_host *host = qy_lua_host_of(world);
  if (status == LUA_YIELD) world->stepping = false;
  qy_error error;
  do {
    lua_settop(L, STEP_SLOTS);
    qy_lua_enter_world(L, 1, world);
    bool begins = ticks > 0 && world->stage == 0; // an unfinished tick does not count
    host->resume = run_ticks;
    host->ticks_left = ticks -= begins;
    if (!qy_world_step(world, begins, &error)) qy_lua_raise(L, &error);
    qy_lua_breathe(L);
  } while (ticks > 0 && !world->stopped);
  return 0;
}

static int step_closing(lua_State *L) {
  qy_world *world = qy_lua_world(L, 1);
  qy_lua_ignore_after(L, 2);
  lua_Integer ticks =
      lua_isnoneornil(L, 2) ? 1 : qy_lua_integer_within(L, 2, "the number of ticks", 0, LUA_MAXINTEGER);
  qy_error error;
  if (world->stepping && !qy_world_step(world, 0, &error)) qy_lua_raise(L, &error); // which refuses
  lua_settop(L, 1);
  lua_pushvalue(L, 1);
  lua_toclose(L, STEP_SLOTS);
  return run_ticks(L, LUA_OK, (lua_KContext)(ticks > INT32_MAX ? INT32_MAX : ticks));
}

static int step(lua_State *L) { return qy_lua_call_closing(L, step_closing); }

static int set_stopped(lua_State *L, qy_world *world, const char *reason) {
  qy_error error;
  if (!qy_world_stop(world, reason, &error)) qy_lua_raise(L, &error);
  return 0;
}

static int stop(lua_State *L) {
  qy_world *world = qy_lua_world(L, 1);
  qy_lua_ignore_after(L, 2);
  if (world->stopped) return 0;
  return set_stopped(L, world, lua_toboolean(L, 2) ? qy_lua_text(L, 2, "the reason") : "stopped");
}

static int resume(lua_State *L) { return set_stopped(L, qy_lua_world(L, 1), NULL); }

static int follow_edits(lua_State *L) {
  qy_error error;
  if (!qy_world_follow_edits(qy_lua_world(L, 1), &error)) qy_lua_raise(L, &error);
  return 0;
}

static int hash(lua_State *L) {
  qy_world *world = qy_lua_world(L, 1);
  qy_lua_ignore_after(L, 1);
  uint64_t value = qy_world_hash(world);
  if (!value) qy_lua_fail(L, "out of memory");
  char text[17];
  snprintf(text, sizeof text, "%016" PRIx64, value);
  lua_pushstring(L, text);
  return 1;
}

static int random_point(lua_State *L) {
  qy_world *world = qy_lua_world(L, 1);
  bool has_movement = lua_istable(L, 2) && lua_getfield(L, 2, "movement") != LUA_TNIL;
  qy_movement *movement = has_movement ? qy_lua_movement(L, lua_gettop(L)) : NULL;
  if (!has_movement) qy_lua_ignore_after(L, 1);
  qy_point point;
  qy_error error;
  qy_space *ground = qy_space_for_movement(world->space, movement, &error);
  bool found = ground && qy_space_random_point(ground, &world->random, &point, &error);
  qy_space_release(ground);
  if (!found) qy_lua_raise(L, &error);
  qy_lua_push_point(L, point, world->space->has_floors);
  return 1;
}

// spawn(checked options, solver config). The brain comes later, once the agent has its `data`.
static int spawn(lua_State *L) {
  static const char *const policies[] = {"lazy", "interval", "off_path", NULL};
  qy_agent_options options = qy_agent_defaults();
  qy_lua_read_settings(L, 2, qy_agent_settings, &options);
  options.solver = *qy_lua_solver_config(L, 3);
  options.avoids = flag_in(L, 2, "avoid", options.avoids);
  options.breaks = flag_in(L, 2, "breaks", options.breaks);
  options.explores = flag_in(L, 2, "explores", options.explores);
  options.team = (lua_getfield(L, 2, "team"), lua_tostring(L, -1));
  options.squad = (lua_getfield(L, 2, "squad"), lua_tostring(L, -1));
  options.movement = (lua_getfield(L, 2, "movement"), qy_lua_movement(L, lua_gettop(L)));
  options.at = (lua_getfield(L, 2, "at"), qy_lua_point(L, -1, "at"));
  options.replan = lua_getfield(L, 2, "replan") == LUA_TNUMBER
                       ? QY_REPLAN_INTERVAL
                       : (qy_replan)luaL_checkoption(L, -1, "lazy", policies);
  options.watches = lua_getfield(L, 2, "sight") == LUA_TTABLE;
  if (options.watches) qy_lua_read_settings(L, lua_gettop(L), qy_sight_settings, &options.sight);
  qy_error error;
  qy_id id = qy_world_spawn(qy_lua_world(L, 1), &options, &error);
  if (!id) qy_lua_fail(L, "cannot spawn: %s", error.message);
  qy_lua_push_agent(L, 1, id);
  return 1;
}

static int agent(lua_State *L) {
  const qy_world *world = qy_lua_world(L, 1);
  qy_lua_ignore_after(L, 2);
  lua_Integer id = qy_lua_test_agent(L, 2)
                       ? qy_lua_agent(L, 2)->id
                       : qy_lua_integer_within(L, 2, "an agent's id", LUA_MININTEGER, LUA_MAXINTEGER);
  qy_lua_push_agent(L, 1, id == (qy_id)id && qy_world_agent(world, (qy_id)id) ? (qy_id)id : QY_NOBODY);
  return 1;
}

static int agents(lua_State *L) {
  qy_world *world = qy_lua_world(L, 1);
  qy_lua_ignore_after(L, 2);
  int team = qy_lua_team(L, 2, 1, world);
  lua_newtable(L);
  if (team == (int)world->teams.count) return 1;
  if (team != QY_NO_GROUP && !qy_teams_list(world)) qy_lua_fail(L, "out of memory");
  lua_Integer count = 0;
  for (size_t i = 0; i < (team == QY_NO_GROUP ? world->agents.count : world->teams.items[team].members.count);
       i++) {
    const qy_agent *member =
        &world->agents.items[team == QY_NO_GROUP ? i : world->teams.items[team].members.items[i]];
    if (!member->alive) continue;
    qy_lua_push_agent(L, 1, member->id);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

// Pops a value, and stores it in one of the core's tables.
static void keep(lua_State *L, const char *table, lua_Integer key) {
  qy_lua_push_kept(L, 1, table);
  lua_insert(L, -2);
  lua_rawseti(L, -2, key);
  lua_pop(L, 1);
}

// add_timer(seconds, function, repeats) gives its number.
static int add_timer(lua_State *L) {
  qy_world *world = qy_lua_world(L, 1);
  bool repeats = lua_toboolean(L, 4);
  double seconds = qy_lua_number(L, 2, repeats ? "the interval" : "the delay");
  qy_action action = qy_lua_action(L, 3, QY_LUA_TIMER);
  qy_error error;
  uint64_t number = (repeats ? qy_world_every : qy_world_after)(world, seconds, action, &error);
  if (!number) qy_lua_raise(L, &error);
  lua_pushvalue(L, 3);
  keep(L, "timers", (lua_Integer)number);
  lua_pushinteger(L, (lua_Integer)number);
  return 1;
}

static int cancel_timer(lua_State *L) {
  lua_Integer number = luaL_checkinteger(L, 2);
  qy_world_cancel(qy_lua_world(L, 1), (uint64_t)number);
  lua_pushnil(L);
  keep(L, "timers", number);
  return 0;
}

// add_handler(event, function). The caller keeps the function alive.
static int add_handler(lua_State *L) {
  qy_event_kind kind = (qy_event_kind)luaL_checkoption(L, 2, NULL, qy_event_names);
  qy_error error;
  if (!qy_world_on(qy_lua_world(L, 1), kind, qy_lua_action(L, 3, QY_LUA_HANDLER), &error))
    qy_lua_raise(L, &error);
  return 0;
}

static int remove_handler(lua_State *L) {
  qy_event_kind kind = (qy_event_kind)luaL_checkoption(L, 2, NULL, qy_event_names);
  qy_world_off(qy_lua_world(L, 1), kind, qy_lua_action(L, 3, QY_LUA_HANDLER));
  return 0;
}

// kept(name) gives one of the core's tables.
static int kept(lua_State *L) {
  qy_lua_core_world(L, 1);
  qy_lua_push_kept(L, 1, luaL_checkstring(L, 2));
  return 1;
}

int qy_open_world(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"new_world", new_world}, {"world_indexer", world_indexer}, {NULL, NULL}};
  static const luaL_Reg methods[] = {
      {"step", step},   {"stop", stop},     {"hash", hash}, {"random_point", random_point},
      {"agent", agent}, {"agents", agents}, {NULL, NULL}};
  static const luaL_Reg core_methods[] = {{"spawn", spawn},
                                          {"resume", resume},
                                          {"follow_edits", follow_edits},
                                          {"add_timer", add_timer},
                                          {"cancel_timer", cancel_timer},
                                          {"add_handler", add_handler},
                                          {"remove_handler", remove_handler},
                                          {"kept", kept},
                                          {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
  qy_lua_set_integer(L, "simulation_version", QY_SIMULATION_VERSION);
  qy_lua_push_settings(L, qy_world_settings);
  lua_setfield(L, -2, "world_rules");
  qy_lua_push_settings(L, qy_agent_settings);
  lua_setfield(L, -2, "spawn_rules");
  lua_newtable(L);
  for (int kind = 0; kind < QY_EVENT_KINDS; kind++)
    lua_pushstring(L, qy_event_names[kind]), lua_rawseti(L, -2, kind + 1);
  lua_setfield(L, -2, "events");
  qy_lua_add_methods(L, "quarry.World", methods);
  qy_lua_define_world_types(L, core_methods);
  return 0;
}
