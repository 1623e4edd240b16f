// The fields of quarry.Agent. Brains read these for every agent, so names are looked up in a table and not
// compared one by one. That table also holds the methods, which other modules and the Lua half add.
#include "bind/links.h"
#include "bind/terrain.h"
#include "bind/worlds.h"
#include "sim/motion/body.h"
#include "sim/state/movements.h"
#include "sim/transit.h"

// Numbers that are simply read and written, within the limits of the option that has their name.
static const struct {
  const char *name;
  size_t offset;
  bool whole_as_integer;
} numbers[] = {{"speed", offsetof(qy_agent, body.speed), true},
               {"turn_rate", offsetof(qy_agent, turn_rate)},
               {"acceleration", offsetof(qy_agent, acceleration)},
               {"mass", offsetof(qy_agent, mass), true},
               {"reach", offsetof(qy_agent, reach)},
               {"damage", offsetof(qy_agent, weapon.damage), true},
               {"range", offsetof(qy_agent, weapon.range)},
               {"cooldown", offsetof(qy_agent, weapon.cooldown)}};

// The other fields, and their names in the same order.
enum {
  X,
  Y,
  Z,
  ID,
  HEADING,
  RADIUS,
  HEALTH,
  TRAVELLED,
  ALIVE,
  STATUS,
  ORDER,
  VELOCITY,
  DESTINATION,
  TARGET,
  WAYPOINT,
  LINK,
  LINK_PROGRESS,
  TEAM,
  SQUAD,
  AVOID,
  HEARING,
  SIGHT,
  STATE,
  DATA,
  WORLD,
  BRAIN,
  MOVEMENT,
  FIRST_NUMBER
};
static const char *const field_names[] = {
    "x",           "y",         "z",        "id",     "heading",       "radius",
    "health",      "travelled", "alive",    "status", "order",         "velocity",
    "destination", "target",    "waypoint", "link",   "link_progress", "team",
    "squad",       "avoid",     "hearing",  "sight",  "state",         "data",
    "world",       "brain",     "movement"};
_Static_assert(QY_COUNT_OF(field_names) == FIRST_NUMBER, "each field has a name");

enum { FIELD_TABLE = 1, METHODS, ACCESSORS }; // upvalues

// Lua keeps one copy of each short string, so a field is found by the address of its name. The table's user
// value keeps the names alive.
enum { SLOTS = 256, NO_FIELD = -1 };
typedef struct field_slot {
  const void *name;
  int field;
} field_slot;

static field_slot *slot_for(field_slot *table, const void *name) {
  size_t slot = (uint32_t)((uintptr_t)name * 2654435761U) >> 24;
  while (table[slot].name && table[slot].name != name) slot = (slot + 1) % SLOTS;
  return &table[slot];
}

// The field that argument 2 names.
static int find_field(lua_State *L) {
  const field_slot *slot = slot_for(lua_touserdata(L, lua_upvalueindex(FIELD_TABLE)), lua_topointer(L, 2));
  return slot->name ? slot->field : NO_FIELD;
}

static double *number_in(qy_agent *agent, int field) {
  return (double *)((char *)agent + numbers[field - FIRST_NUMBER].offset);
}

static void push_data(lua_State *L) {
  if (lua_getiuservalue(L, 1, QY_LUA_DATA) != LUA_TNIL) return;
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, 1, QY_LUA_DATA);
}

// `core.agent_accessors` has the Lua half's functions for the fields that take or give a table.
static void call_accessor(lua_State *L, const char *name, int arguments) {
  lua_getfield(L, lua_upvalueindex(ACCESSORS), name);
  lua_pushvalue(L, 1);
  lua_rotate(L, -2 - arguments, 2);
  lua_call(L, 1 + arguments, 1);
}

static int push_sight(lua_State *L, const qy_senses *senses) {
  if (!senses->watches) return 0;
  qy_lua_push_coordinate(L, senses->range);
  qy_lua_push_coordinate(L, senses->half_angle);
  call_accessor(L, "show_sight", 2);
  return 1;
}

static void push_hearing(lua_State *L, double hearing) {
  if (hearing == 0 || hearing == 1)
    lua_pushboolean(L, hearing == 1);
  else
    qy_lua_push_coordinate(L, hearing);
}

static void push_state(lua_State *L, const qy_agent *agent) {
  if (agent->alive || lua_getiuservalue(L, 1, QY_LUA_REMAINS) == LUA_TNIL)
    lua_pushstring(L, agent->mind ? agent->mind->state : NULL);
  else
    lua_getiuservalue(L, -1, 1);
}

static void push_brain(lua_State *L, const qy_agent *agent) {
  if (agent->mind)
    qy_lua_push_mind(L, 1, agent->mind);
  else
    lua_getiuservalue(L, 1, QY_LUA_BRAIN);
}

static int push_field(lua_State *L, const qy_world *world, qy_agent *agent, int field) {
  const qy_body *body = &agent->body;
  bool has_floors = world->space->has_floors;
  switch (field) {
  case X: lua_pushnumber(L, body->at.x); break;
  case Y: lua_pushnumber(L, body->at.y); break;
  case Z: return has_floors ? (lua_pushnumber(L, body->at.z), 1) : 0;
  case ID: lua_pushinteger(L, agent->id); break;
  case HEADING: lua_pushnumber(L, qy_agent_heading(agent)); break;
  case RADIUS: lua_pushnumber(L, body->radius); break;
  case HEALTH: qy_lua_push_coordinate(L, agent->health); break;
  case TRAVELLED: lua_pushnumber(L, agent->travelled); break;
  case ALIVE: lua_pushboolean(L, agent->alive); break;
  case STATUS: lua_pushstring(L, qy_status_names[agent->status]); break;
  case ORDER: lua_pushstring(L, agent->order.kind ? agent->order.kind->name : NULL); break;
  case VELOCITY: qy_lua_push_point(L, (qy_point){body->velocity.x, body->velocity.y, 0}, false); break;
  case DESTINATION:
    return agent->goal.has_place ? (qy_lua_push_point(L, agent->goal.place, has_floors), 1) : 0;
  case TARGET: qy_lua_push_agent(L, 1, agent->goal.target); break;
  case WAYPOINT: return agent->order.points ? (lua_pushinteger(L, agent->progress.waypoint + 1), 1) : 0;
  case LINK: return agent->on_link ? (qy_lua_push_link(L, world->space, agent->transit->link), 1) : 0;
  case LINK_PROGRESS: return agent->on_link ? (lua_pushnumber(L, qy_link_progress(world, agent)), 1) : 0;
  case TEAM: lua_pushstring(L, qy_team_name(world, agent->team)); break;
  case SQUAD:
    return agent->squad == QY_NO_GROUP ? 0
                                       : (lua_pushstring(L, world->squad_names.texts.items[agent->squad]), 1);
  case AVOID: lua_pushboolean(L, agent->avoids); break;
  case HEARING: push_hearing(L, qy_agent_senses(agent)->hearing); break;
  case SIGHT: return push_sight(L, qy_agent_senses(agent));
  case STATE: push_state(L, agent); break;
  case WORLD: lua_getiuservalue(L, 1, QY_LUA_CORE), lua_getiuservalue(L, -1, QY_LUA_SCRIPTS_WORLD); break;
  case BRAIN: push_brain(L, agent); break;
  case MOVEMENT: qy_lua_push_movement(L, qy_agent_movement(world, agent)); break;
  default:
    (numbers[field - FIRST_NUMBER].whole_as_integer ? qy_lua_push_coordinate
                                                    : lua_pushnumber)(L, *number_in(agent, field));
  }
  return 1;
}

// The metatable is hidden, so argument 1 is a handle.
static int get(lua_State *L) {
  int field = find_field(L);
  if (field == NO_FIELD) return lua_rawget(L, lua_upvalueindex(METHODS)), 1;
  if (field == DATA) return push_data(L), 1;
  const qy_lua_agent_handle *handle = lua_touserdata(L, 1);
  const qy_world *world = handle && *handle->world ? *handle->world : qy_lua_agent_world(L, 1);
  qy_agent *agent = handle ? qy_world_agent(world, handle->id) : NULL;
  return push_field(L, world, agent ? agent : qy_lua_agent(L, 1), field);
}

static double check_number(lua_State *L, const char *name) {
  const qy_setting *setting = qy_setting_named(qy_agent_settings, name);
  double value = lua_type(L, 3) == LUA_TNUMBER ? lua_tonumber(L, 3) : qy_lua_number(L, 3, name);
  qy_error error;
  if (!qy_setting_check(setting, value, &error)) qy_lua_raise(L, &error);
  return value;
}

static void set_health(lua_State *L, qy_world *world, qy_agent *agent) {
  double health = lua_tonumber(L, 3) == INFINITY ? INFINITY : qy_max(qy_lua_number(L, 3, "health"), 0);
  if (!agent->alive) qy_lua_fail(L, "agent %u is dead or removed, so its health cannot be set", agent->id);
  agent->health = health;
  agent->last_attacker = QY_NOBODY;
  qy_die_if_slain(world, agent);
}

static void set_team(lua_State *L, qy_world *world) {
  const char *name = lua_isnil(L, 3) ? NULL : qy_lua_text(L, 3, "a team's name");
  qy_error error;
  if (!qy_agent_set_team(world, qy_lua_living_agent(L, 1, "change teams"), name, &error))
    qy_lua_raise(L, &error);
}

static void set_hearing(lua_State *L, qy_world *world) {
  double hearing = lua_isboolean(L, 3) || lua_isnil(L, 3) ? lua_toboolean(L, 3) : check_number(L, "hearing");
  qy_error error;
  if (!qy_agent_set_hearing(world, qy_lua_living_agent(L, 1, "hear"), hearing, &error))
    qy_lua_raise(L, &error);
}

static void set_movement(lua_State *L, qy_world *world) {
  qy_movement *movement = qy_lua_movement(L, 3);
  qy_error error;
  if (!qy_agent_set_movement(world, qy_lua_living_agent(L, 1, "change its movement"), movement, &error))
    qy_lua_raise(L, &error);
}

static int set(lua_State *L) {
  qy_agent *agent = qy_lua_agent(L, 1);
  qy_world *world = qy_lua_agent_world(L, 1);
  qy_lua_check_idle(L, world);
  int field = find_field(L);
  qy_end_cruise(agent);
  switch (field) {
  case HEALTH: set_health(L, world, agent); break;
  case HEADING: agent->facing = qy_direction(agent->heading = check_number(L, "heading")); break;
  case TEAM: set_team(L, world); break;
  case HEARING: set_hearing(L, world); break;
  case MOVEMENT: set_movement(L, world); break;
  case SIGHT: call_accessor(L, "set_sight", 1); break;
  case BRAIN: call_accessor(L, "set_brain", 1); break;
  case DATA: lua_setiuservalue(L, 1, QY_LUA_DATA); break;
  case AVOID:
    if (!lua_isboolean(L, 3)) qy_lua_fail(L, "avoid must be a boolean, not %s", qy_lua_describe(L, 3));
    agent->avoids = lua_toboolean(L, 3);
    break;
  case STATE:
    qy_lua_fail(L,
                "an agent's state changes only by a transition; `brain:send` or `brain.state` can cause one");
  case X:
  case Y: qy_lua_fail(L, "'%s' cannot be set; give an order, or use `place`", lua_tostring(L, 2));
  default:
    if (field < FIRST_NUMBER)
      qy_lua_fail(L, "'%s' cannot be set on an agent; keep your own values in its `data`",
                  luaL_tolstring(L, 2, NULL));
    *number_in(agent, field) = check_number(L, numbers[field - FIRST_NUMBER].name);
  }
  return 0;
}

static int route(lua_State *L) {
  qy_lua_ignore_after(L, 1);
  const qy_agent *agent = qy_lua_agent(L, 1);
  lua_newtable(L);
  for (size_t i = 0, count = agent->alive ? qy_route_points_left(agent) : 0; i < count; i++) {
    qy_lua_push_point(L, qy_route_point_left(agent, i, count), agent->graph->has_floors);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// It gives numbers and not a point, since a game calls it for every agent in every frame.
static int position_at(lua_State *L) {
  qy_lua_ignore_after(L, 2);
  double fraction = qy_clamp(qy_lua_number(L, 2, "the fraction of a tick"), 0, 1);
  const qy_world *world = qy_lua_agent_world(L, 1);
  const qy_agent *agent = qy_lua_agent(L, 1);
  qy_point at = qy_place_within_tick(world, agent, agent->alive ? fraction : 1);
  lua_pushnumber(L, at.x);
  lua_pushnumber(L, at.y);
  return world->space->has_floors ? (lua_pushnumber(L, at.z), 3) : 2;
}

int qy_open_agent(lua_State *L) {
  static const luaL_Reg accessors[] = {{"__index", get}, {"__newindex", set}, {NULL, NULL}};
  int core = lua_gettop(L);
  qy_lua_define_type(L, &qy_lua_agent_type);
  lua_pushcfunction(L, route);
  lua_setfield(L, -2, "route");
  lua_pushcfunction(L, position_at);
  lua_setfield(L, -2, "position_at");
  lua_rawgetp(L, LUA_REGISTRYINDEX, &qy_lua_agent_type);
  field_slot *table = memset(lua_newuserdatauv(L, SLOTS * sizeof *table, 1), 0, SLOTS * sizeof *table);
  lua_newtable(L);
  for (int field = 0; field < FIRST_NUMBER + (int)QY_COUNT_OF(numbers); field++) {
    lua_pushstring(L, field < FIRST_NUMBER ? field_names[field] : numbers[field - FIRST_NUMBER].name);
    *slot_for(table, lua_topointer(L, -1)) = (field_slot){lua_topointer(L, -1), field};
    lua_rawseti(L, -2, field + 1);
  }
  lua_setiuservalue(L, -2, 1);
  lua_pushvalue(L, core + 1);
  luaL_getsubtable(L, core, "agent_accessors");
  luaL_setfuncs(L, accessors, ACCESSORS);
  return 0;
}
