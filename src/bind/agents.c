// The handles of agents. A handle is an id, so it needs no finaliser, and a world makes only those that its
// script comes across.
#include <stdlib.h>

#include "bind/worlds.h"

// The agent's mind may be in mid-transition when one of its callbacks raises an error. See worlds.c.
static int recover(lua_State *L) {
  qy_mind *mind = qy_lua_agent(L, 1)->mind;
  if (mind) qy_mind_recover(mind);
  return 0;
}

static int to_string(lua_State *L) {
  lua_pushfstring(L, "agent %I", (lua_Integer)qy_lua_agent(L, 1)->id);
  return 1;
}

static const luaL_Reg no_methods[] = {{NULL, NULL}},
                      metamethods[] = {{"__tostring", to_string}, {"__close", recover}, {NULL, NULL}};
const qy_lua_type qy_lua_agent_type = {
    .name = "quarry.Agent", .noun = "an agent", .methods = no_methods, .metamethods = metamethods};

static const qy_lua_agent_handle *check_handle(lua_State *L, int index) {
  const qy_lua_agent_handle *handle = qy_lua_test_agent(L, index);
  if (!handle) qy_lua_object(L, index, &qy_lua_agent_type), abort(); // that raises the error
  if (!*handle->world) qy_lua_fail(L, "the agent's world has been collected");
  return handle;
}

qy_world *qy_lua_agent_world(lua_State *L, int index) { return *check_handle(L, index)->world; }

qy_agent *qy_lua_agent(lua_State *L, int index) {
  const qy_lua_agent_handle *handle = check_handle(L, index);
  qy_agent *agent = qy_world_agent(*handle->world, handle->id);
  if (!agent) agent = handle->remains ? handle->remains : qy_world_recall(*handle->world, handle->id);
  if (!agent) qy_lua_fail(L, "agent %u is no longer known", handle->id);
  return agent;
}

qy_agent *qy_lua_living_agent(lua_State *L, int index, const char *cannot) {
  qy_agent *agent = qy_lua_agent(L, index);
  if (!agent->alive) qy_lua_fail(L, "agent %u is dead or removed, so it cannot %s", agent->id, cannot);
  qy_lua_check_idle(L, qy_lua_agent_world(L, index));
  return agent;
}

qy_agent *qy_lua_counterpart(lua_State *L, int index) {
  const qy_world *world = qy_lua_agent_world(L, 1), *others = qy_lua_agent_world(L, index);
  qy_agent *other = qy_lua_agent(L, index);
  if (others == world) return other;
  const qy_mind *mind = qy_lua_agent(L, 1)->mind;
  bool runs_callback = world->stepping || (mind && mind->busy);
  if (!runs_callback || other->id > qy_lua_host_of(world)->inherited ||
      others->options.seed != world->options.seed)
    return NULL;
  qy_agent *own = qy_world_recall(world, other->id);
  if (own) return own;
  qy_agent *gone = lua_newuserdatauv(L, sizeof *gone, 0); // it stays on the stack
  *gone = (qy_agent){.id = other->id, .body = other->body};
  return gone;
}

qy_id qy_lua_test_obstacle(lua_State *L, int index) {
  if (!lua_istable(L, index)) return QY_NOBODY;
  lua_pushliteral(L, "obstacle_id");
  lua_Integer id = lua_rawget(L, index) == LUA_TNUMBER ? lua_tointeger(L, -1) : 0;
  lua_pop(L, 1);
  if (id <= QY_LAST_AGENT_ID || id > INT32_MAX) return QY_NOBODY;
  lua_getfield(L, index, "world");
  const qy_world *others = qy_lua_world(L, lua_gettop(L)), *world = qy_lua_agent_world(L, 1);
  lua_pop(L, 1);
  const qy_mind *mind = qy_lua_agent(L, 1)->mind;
  bool stands_for_own = (world->stepping || (mind && mind->busy)) && qy_lua_host_of(world)->inherited &&
                        others->options.seed == world->options.seed;
  if (others != world && !stands_for_own) qy_lua_fail(L, "the obstacle is in another world");
  return (qy_id)id;
}

qy_point qy_lua_place(lua_State *L, int index, const char *what) {
  qy_lua_ignore_after(L, index + (lua_type(L, index) == LUA_TNUMBER));
  const qy_agent *other = qy_lua_test_agent(L, index) ? qy_lua_counterpart(L, index) : NULL;
  if (!other) return qy_lua_point_or_numbers(L, &index, what);
  qy_point at = other->body.at;
  if (!qy_lua_agent_world(L, 1)->space->has_floors) at.z = NAN;
  return at;
}

static qy_lua_agent_handle *new_handle(lua_State *L, int core, qy_id id) {
  qy_lua_agent_handle *handle = lua_newuserdatauv(L, sizeof *handle, QY_LUA_REMAINS);
  *handle = (qy_lua_agent_handle){*(qy_world ***)lua_touserdata(L, core), &qy_lua_agent_type, .id = id};
  lua_rawgetp(L, LUA_REGISTRYINDEX, &qy_lua_agent_type);
  lua_setmetatable(L, -2);
  lua_pushvalue(L, core);
  lua_setiuservalue(L, -2, QY_LUA_CORE);
  return handle;
}

// Pushes the `data` that awaits an agent's handle, or nil, and forgets it.
static void claim_data(lua_State *L, int core, qy_id id) {
  lua_getiuservalue(L, core, QY_LUA_UNCLAIMED_DATA);
  if (lua_rawgeti(L, -1, id) != LUA_TNIL) lua_pushnil(L), lua_rawseti(L, -3, id);
  lua_remove(L, -2);
}

void qy_lua_push_agent(lua_State *L, int owner, qy_id id) {
  if (id == QY_NOBODY) {
    lua_pushnil(L);
    return;
  }
  int top = lua_gettop(L), core = owner;
  if (qy_lua_test_agent(L, owner)) lua_getiuservalue(L, owner, QY_LUA_CORE), core = top + 1;
  if (qy_is_obstacle(id))
    qy_lua_push_kept(L, core, "obstacles");
  else
    lua_getiuservalue(L, core, QY_LUA_HANDLES);
  if (lua_rawgeti(L, -1, id) == LUA_TNIL && qy_world_recall(qy_lua_core_world(L, core), id)) {
    new_handle(L, core, id);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -4, id);
    claim_data(L, core, id);
    lua_setiuservalue(L, -2, QY_LUA_DATA);
  }
  lua_copy(L, -1, top + 1);
  lua_settop(L, top + 1);
}

// Leaves the remains on the stack.
static void add_remains(lua_State *L, int index, const qy_agent *agent) {
  qy_agent *remains = lua_newuserdatauv(L, sizeof *remains, 1);
  *remains = *agent;
  remains->senses = NULL;
  remains->mind = NULL;
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, index, QY_LUA_REMAINS);
  qy_lua_test_agent(L, index)->remains = remains;
}

qy_lua_agent_handle *qy_lua_new_remains(lua_State *L, int core, qy_id id) {
  qy_lua_agent_handle *handle = new_handle(L, core, id);
  add_remains(L, lua_gettop(L), &(qy_agent){.id = id, .squad = QY_NO_GROUP});
  lua_pop(L, 1);
  return handle;
}

void qy_lua_keep_remains(lua_State *L, int core, const qy_agent *agent) {
  int top = lua_gettop(L), handle = top + 2;
  lua_getiuservalue(L, core, QY_LUA_HANDLES);
  if (lua_rawgeti(L, -1, agent->id) != LUA_TNIL) {
    qy_lua_push_mind(L, handle, agent->mind);
    lua_setiuservalue(L, handle, QY_LUA_BRAIN);
    add_remains(L, handle, agent);
    lua_pushstring(L, agent->mind ? agent->mind->state : NULL);
    lua_setiuservalue(L, -2, 1);
    lua_pushnil(L);
    lua_rawseti(L, top + 1, agent->id);
  }
  claim_data(L, core, agent->id);
  lua_settop(L, top);
}
