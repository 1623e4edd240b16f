// The handle of a C world.
#include "bind/worlds.h"

// Lua keeps all that a finaliser can reach for one more cycle of the collector, and a core can reach every
// value of its world. So the finaliser belongs to an owner that refers to nothing, and the core points to
// that.
typedef struct world_owner {
  qy_world *world;
  qy_lua_host host;
} world_owner;

static void release(void *world) { qy_world_free(world); }

// A call that steps the world marks its core to be closed, so this runs even if a callback raises an error.
static int recover(lua_State *L) {
  qy_world_recover(qy_lua_core_world(L, 1));
  return 0;
}

static const luaL_Reg no_methods[] = {{NULL, NULL}}, metamethods[] = {{"__close", recover}, {NULL, NULL}};
static const qy_lua_type core_type = {
    .name = "quarry.CoreWorld", .noun = "a world", .methods = no_methods, .metamethods = metamethods};
static const qy_lua_type owner_type = {
    .name = "quarry.WorldOwner", .noun = "a world", .release = release, .methods = no_methods};

void qy_lua_define_world_types(lua_State *L, const luaL_Reg *methods) {
  qy_lua_define_type(L, &core_type);
  qy_lua_define_type(L, &owner_type);
  qy_lua_add_methods(L, core_type.name, methods);
}

static void *new_userdata(lua_State *L, size_t size, int user_values, const qy_lua_type *type) {
  void *block = memset(lua_newuserdatauv(L, size, user_values), 0, size);
  lua_rawgetp(L, LUA_REGISTRYINDEX, type);
  lua_setmetatable(L, -2);
  return block;
}

qy_world **qy_lua_new_world(lua_State *L, int world, qy_host *host) {
  qy_world ***core = new_userdata(L, sizeof *core, QY_LUA_OWNER, &core_type);
  world_owner *owner = new_userdata(L, sizeof *owner, 1, &owner_type);
  owner->host.has_world = true;
  *core = &owner->world;
  lua_setiuservalue(L, -2, QY_LUA_OWNER);
  for (int table = QY_LUA_KEPT; table < QY_LUA_SCRIPTS_WORLD; table++) {
    lua_createtable(L, 0, table == QY_LUA_KEPT ? 8 : 0);
    lua_setiuservalue(L, -2, table);
  }
  lua_pushvalue(L, world);
  lua_setiuservalue(L, -2, QY_LUA_SCRIPTS_WORLD);
  lua_pushliteral(L, "core");
  lua_pushvalue(L, -2);
  lua_rawset(L, world);
  *host = (qy_host){&owner->host, qy_lua_forget_agent, qy_lua_forget_obstacle};
  return &owner->world;
}

qy_world *qy_lua_core_world(lua_State *L, int index) {
  qy_world **world = qy_lua_object(L, index, &core_type);
  if (!*world) qy_lua_fail(L, "a world was used after it was collected");
  return *world;
}

qy_world *qy_lua_world(lua_State *L, int index) {
  if (lua_istable(L, index)) {
    lua_pushliteral(L, "core");
    if (lua_rawget(L, index) == LUA_TUSERDATA) lua_copy(L, -1, index);
    lua_pop(L, 1);
  }
  qy_world *world = qy_lua_core_world(L, index);
  qy_lua_check_idle(L, world);
  return world;
}

void qy_lua_push_kept(lua_State *L, int core, const char *name) {
  lua_getiuservalue(L, core, QY_LUA_KEPT);
  luaL_getsubtable(L, -1, name);
  lua_remove(L, -2);
}

// A misspelt team is merely empty, so `quarry run` warns of any that nobody has joined by the end.
int qy_lua_team(lua_State *L, int index, int owner, const qy_world *world) {
  if (lua_isnoneornil(L, index)) return QY_NO_GROUP;
  const char *name = qy_lua_text(L, index, "a team's name");
  int team = qy_team_named(world, name), top = lua_gettop(L);
  if (team != QY_NO_GROUP) return team;
  if (qy_lua_test_agent(L, owner)) lua_getiuservalue(L, owner, QY_LUA_CORE), owner = top + 1;
  qy_lua_push_kept(L, owner, "teams_named");
  if (lua_getfield(L, -1, name) == LUA_TNIL) {
    qy_lua_push_location(L);
    lua_setfield(L, -3, name);
  }
  lua_settop(L, top);
  return (int)world->teams.count;
}

void qy_lua_push_settings(lua_State *L, const qy_setting *settings) {
  lua_newtable(L);
  for (const qy_setting *setting = settings; setting->name; setting++) {
    lua_newtable(L);
    qy_lua_set_string(L, "type", "number");
    qy_lua_set_boolean(L, "infinite", isinf(setting->most));
    lua_setfield(L, -2, setting->name);
  }
}

void qy_lua_read_settings(lua_State *L, int table, const qy_setting *settings, void *options) {
  qy_error error;
  for (const qy_setting *setting = settings; setting->name; setting++) {
    if (lua_getfield(L, table, setting->name) == LUA_TNUMBER) {
      *qy_setting_in(setting, options) = lua_tonumber(L, -1);
      if (!qy_setting_check(setting, lua_tonumber(L, -1), &error)) qy_lua_raise(L, &error);
    }
    lua_pop(L, 1);
  }
}
