// The core's methods for obstacles, which are known here by id. quarry/world/obstacles.lua has their handles.
#include "bind/spaces.h"
#include "bind/worlds.h"

// Reads four arguments: at, size, radius and cells. It may leave the places on the stack.
static qy_site check_site(lua_State *L, int first) {
  qy_site site = {.radius = lua_tonumber(L, first + 2)};
  if (lua_isnoneornil(L, first) == lua_isnoneornil(L, first + 3))
    qy_lua_fail(L, lua_isnoneornil(L, first) ? "obstacle needs the option 'at', or 'cells'"
                                             : "a footprint takes 'at' or 'cells', not both");
  if (lua_isnoneornil(L, first))
    site.places = qy_lua_places(L, first + 3, "cells", &site.place_count);
  else
    site.at = qy_lua_point(L, first, "at");
  if (lua_isnoneornil(L, first + 1)) return site;
  int *sides[] = {&site.columns, &site.rows};
  for (int i = 0; i < 2; i++, lua_pop(L, 1)) {
    lua_geti(L, first + 1, i + 1);
    *sides[i] = (int)qy_lua_integer_within(L, lua_gettop(L), "each side of size", 1, QY_MOST_SITE_CELLS);
  }
  return site;
}

// add_obstacle(health, at, size, radius, cells) gives its id, or nothing where a cell is not open.
static int add(lua_State *L) {
  lua_settop(L, 6);
  double health = luaL_optnumber(L, 2, qy_obstacle_health.initial);
  qy_site site = check_site(L, 3);
  qy_id id;
  qy_error error;
  if (!qy_world_add_obstacle(qy_lua_world(L, 1), &site, health, &id, &error)) qy_lua_raise(L, &error);
  return id ? (lua_pushinteger(L, id), 1) : 0;
}

// would_cut(at, size, radius, cells, starts, goals, the body's radius, movement), where the goals may be the
// id of an obstacle
static int would_cut(lua_State *L) {
  lua_settop(L, 9);
  qy_site site = check_site(L, 2);
  qy_seeker seeker = qy_lua_seeker(L, 8);
  size_t start_count;
  const qy_point *starts = qy_lua_places(L, 6, "the starts", &start_count);
  qy_way_goals goals = {.obstacle = (qy_id)lua_tointeger(L, 7)};
  if (!goals.obstacle) goals.places = qy_lua_places(L, 7, "the goals", &goals.count);
  bool cuts;
  qy_error error;
  if (!qy_world_would_cut(qy_lua_world(L, 1), &site, seeker, starts, start_count, goals, &cuts, &error))
    qy_lua_raise(L, &error);
  lua_pushboolean(L, cuts);
  return 1;
}

// obstacle(id) gives x, y and health, or nothing for one that is forgotten.
static int describe(lua_State *L) {
  const qy_world *world = qy_lua_core_world(L, 1);
  const qy_obstacle *obstacle = qy_world_obstacle(world, (uint32_t)luaL_checkinteger(L, 2));
  if (!obstacle) return 0;
  qy_point at = world->space->kind->point_of(world->space, obstacle->cells.items[0]);
  qy_lua_push_coordinate(L, at.x);
  qy_lua_push_coordinate(L, at.y);
  qy_lua_push_coordinate(L, obstacle->health);
  return 3;
}

static int cells(lua_State *L) {
  const qy_world *world = qy_lua_core_world(L, 1);
  const qy_obstacle *obstacle = qy_world_obstacle(world, (qy_id)luaL_checkinteger(L, 2));
  if (!obstacle) return 0;
  qy_lua_push_cells(L, world->space, obstacle->cells.items, obstacle->cells.count);
  return 1;
}

static qy_obstacle *check_standing(lua_State *L, const char *cannot) {
  qy_obstacle *obstacle = qy_world_obstacle(qy_lua_world(L, 1), (uint32_t)luaL_checkinteger(L, 2));
  if (!obstacle || !obstacle->alive)
    qy_lua_fail(L, "the obstacle is broken or removed, so it cannot %s", cannot);
  return obstacle;
}

static int set_health(lua_State *L) {
  qy_error error;
  if (!qy_obstacle_set_health(qy_lua_world(L, 1), check_standing(L, "change"), luaL_checknumber(L, 3),
                              &error))
    qy_lua_raise(L, &error);
  return 0;
}

static int hurt(lua_State *L) {
  double damage = qy_lua_number_within(L, 3, "the damage", 0, 1e15);
  qy_id attacker = lua_isnoneornil(L, 4) ? QY_NOBODY : qy_lua_agent(L, 4)->id;
  qy_world *world = qy_lua_world(L, 1);
  qy_error error;
  if (!qy_obstacle_batter(world, check_standing(L, "be hurt"), damage, attacker, &error))
    qy_lua_raise(L, &error);
  return 0;
}

static int nearest(lua_State *L) {
  qy_point place = qy_lua_point(L, 3, "the place");
  qy_lua_push_point(L, qy_nearest_on_outline(check_standing(L, "be measured"), place), false);
  return 1;
}

static int move(lua_State *L) {
  qy_point to = qy_lua_point(L, 3, "the place");
  bool moved;
  qy_error error;
  if (!qy_obstacle_move(qy_lua_world(L, 1), check_standing(L, "move"), to, &moved, &error))
    qy_lua_raise(L, &error);
  lua_pushboolean(L, moved);
  return 1;
}

// patrol_obstacle(id, points, speed)
static int patrol(lua_State *L) {
  luaL_checktype(L, 3, LUA_TTABLE);
  double speed = qy_lua_number(L, 4, "the speed");
  size_t count = (size_t)luaL_len(L, 3);
  if (count < 1 || count > INT32_MAX)
    qy_lua_fail(L, "patrol takes a list of points, such as { {1, 2}, {5, 2} }");
  qy_point *stops = lua_newuserdatauv(L, count * sizeof *stops, 0);
  for (size_t i = 0; i < count; i++, lua_pop(L, 1))
    stops[i] = (lua_geti(L, 3, (lua_Integer)i + 1), qy_lua_point(L, -1, "each place of a patrol"));
  qy_error error;
  if (!qy_obstacle_patrol(qy_lua_world(L, 1), check_standing(L, "patrol"), stops, count, speed, &error))
    qy_lua_raise(L, &error);
  return 0;
}

int qy_open_obstacles(lua_State *L) {
  static const luaL_Reg methods[] = {{"add_obstacle", add},
                                     {"obstacle", describe},
                                     {"set_obstacle_health", set_health},
                                     {"move_obstacle", move},
                                     {"patrol_obstacle", patrol},
                                     {"obstacle_cells", cells},
                                     {"hurt_obstacle", hurt},
                                     {"nearest_on_obstacle", nearest},
                                     {"would_cut", would_cut},
                                     {NULL, NULL}};
  qy_lua_add_methods(L, "quarry.CoreWorld", methods);
  return 0;
}
