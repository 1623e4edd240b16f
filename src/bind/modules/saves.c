// Saving, restoring and cloning a script's world. The engine copies its own state, and this file adds the Lua
// values: the space's handle, the world's own fields, obstacles' handles, and each agent's `data` and brain.
#include <stdlib.h>

#include "base/memory.h"
#include "bind/packing.h"
#include "bind/spaces.h"
#include "bind/worlds.h"

enum { LIVE_AGENT = 1, FORGOTTEN_AGENT, WORLD, MIND }; // the packer's tags

// Values go from one world to another, to bytes, or from bytes. The numbers are places on the stack.
typedef struct transfer {
  lua_State *L;
  qy_world *from, *to;
  int from_core, to_core;
  int to_handles, to_unclaimed; // tables of the new core
  int named;
  int forgotten; // the handles met of agents that the world has forgotten, by id: the old, or a reader's new
  int made;      // for a clone, the new ones
  int pending;   // the ids among them whose fields are still to be passed
  qy_archive *archive;
  qy_lua_packer *packer;
} transfer;

static int identify(lua_State *L, int index, lua_Integer *id, void *context) {
  const transfer *self = context;
  const qy_lua_agent_handle *handle = qy_lua_test_agent(L, index);
  if (handle && *handle->world == self->from) {
    *id = handle->id;
    if (!handle->remains) return LIVE_AGENT;
    if (lua_rawgeti(L, self->forgotten, *id) == LUA_TNIL) {
      lua_pushvalue(L, index);
      lua_rawseti(L, self->forgotten, *id);
      lua_pushboolean(L, true);
      lua_rawseti(L, self->pending, *id);
    }
    return lua_pop(L, 1), FORGOTTEN_AGENT;
  }
  const qy_mind *mind = qy_lua_test_mind(L, index);
  const qy_agent *agent = mind && mind->world == self->from ? qy_world_recall(self->from, mind->agent) : NULL;
  if (agent && agent->mind == mind) return *id = agent->id, MIND;
  lua_getiuservalue(L, self->from_core, QY_LUA_SCRIPTS_WORLD);
  bool is_world = lua_rawequal(L, index, -1);
  lua_pop(L, 1);
  return *id = 0, is_world ? WORLD : 0;
}

static void push_forgotten(const transfer *self, qy_id id) {
  if (lua_rawgeti(self->L, self->made, id) != LUA_TNIL) return;
  lua_pop(self->L, 1);
  qy_lua_new_remains(self->L, self->to_core, id);
  lua_pushvalue(self->L, -1);
  lua_rawseti(self->L, self->made, id);
}

static bool find(lua_State *L, int tag, lua_Integer id, void *context) {
  const transfer *self = context;
  if (tag == WORLD) return lua_getiuservalue(L, self->to_core, QY_LUA_SCRIPTS_WORLD), true;
  if (id < 1 || id > self->to->last_id) return false;
  const qy_agent *agent = qy_world_recall(self->to, (qy_id)id);
  if (tag == FORGOTTEN_AGENT && !(agent && agent->alive)) return push_forgotten(self, (qy_id)id), true;
  if (!agent || (tag != LIVE_AGENT && (tag != MIND || !agent->mind))) return false;
  qy_lua_push_agent(L, self->to_core, (qy_id)id);
  if (tag == MIND) qy_lua_push_mind(L, lua_gettop(L), agent->mind), lua_remove(L, -2);
  return true;
}

static bool is_machine(lua_State *L, int index, void *context) {
  (void)context;
  return qy_lua_brain(L, index) != NULL;
}

static void begin_packing(transfer *self, qy_archive *archive) {
  lua_State *L = self->L;
  self->archive = archive;
  self->forgotten = (lua_newtable(L), lua_gettop(L));
  self->made = (lua_newtable(L), lua_gettop(L));
  self->pending = (lua_newtable(L), lua_gettop(L));
  self->packer =
      qy_lua_new_packer(L, archive, &(qy_lua_naming){self->named, identify, find, is_machine, self});
}

// Takes the old value from the top of the stack if there is an old world, and leaves the new one if there is
// a new world.
static void pass_value(const transfer *self, const char *place, lua_Integer id) {
  lua_State *L = self->L;
  if (!self->from) {
    qy_lua_unpack(L, self->packer, place, id);
  } else if (self->to) {
    qy_lua_copy(L, self->packer, lua_gettop(L));
    lua_remove(L, -2);
  } else {
    qy_lua_pack(L, self->packer, lua_gettop(L), place, id);
    lua_pop(L, 1);
  }
}

static void check(const transfer *self, bool valid, const char *what) {
  if (self->archive && !qy_archive_check(self->archive, valid, what))
    qy_lua_raise(self->L, &self->archive->error);
}

// ---- The world's values ----

static void pass_space(const transfer *self) {
  lua_State *L = self->L;
  if (self->from) lua_getfield(L, self->from_core, "space");
  pass_value(self, "the world's space", 0);
  if (!self->to) return;
  check(self, qy_lua_type_of(L, -1) && *(qy_space **)lua_touserdata(L, -1) == self->to->space,
        "the world's space");
  qy_lua_set_extra(L, self->to_core, "space");
}

// Copies the fields of the table below the top of the stack to the one on top, but for `core`.
static void copy_own_fields(lua_State *L) {
  for (lua_pushnil(L); lua_next(L, -3); lua_pop(L, 1)) {
    if (lua_type(L, -2) == LUA_TSTRING && strcmp(lua_tostring(L, -2), "core") == 0) continue;
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
  }
  lua_remove(L, -2);
}

static void pass_own_fields(const transfer *self) {
  lua_State *L = self->L;
  if (self->from)
    lua_getiuservalue(L, self->from_core, QY_LUA_SCRIPTS_WORLD), lua_newtable(L), copy_own_fields(L);
  pass_value(self, "world", 0);
  if (!self->to) return;
  check(self, lua_istable(L, -1), "the world's own values");
  lua_getiuservalue(L, self->to_core, QY_LUA_SCRIPTS_WORLD);
  copy_own_fields(L);
  lua_pop(L, 1);
}

static void pass_obstacles(const transfer *self) {
  lua_State *L = self->L;
  if (self->from) qy_lua_push_kept(L, self->from_core, "obstacles");
  pass_value(self, "the obstacles", 0);
  if (!self->to) return;
  check(self, lua_istable(L, -1), "the list of obstacles");
  qy_lua_set_extra(L, self->to_core, "obstacles");
}

// ---- Agents' values ----

// Pushes what the script has stored in the brain of the agent whose handle is at an index, or nil.
static int push_brain_fields(lua_State *L, int handle) {
  lua_getiuservalue(L, handle, QY_LUA_BRAIN);
  if (qy_lua_test_mind(L, -1) && !qy_lua_test_agent(L, handle)->remains)
    lua_getiuservalue(L, -1, 1);
  else
    lua_pushnil(L);
  lua_remove(L, -2);
  return lua_type(L, -1);
}

// Leaves the fields that it has passed, or nil, if there is a new world.
static void pass_brain_fields(const transfer *self, qy_id id, int old) {
  lua_State *L = self->L;
  if (self->from) lua_isnil(L, old) ? lua_pushnil(L) : (void)push_brain_fields(L, old);
  pass_value(self, "agent %I's brain", id);
  if (!self->to || lua_isnil(L, -1)) return;
  check(self, lua_istable(L, -1), "a brain's values");
  qy_lua_push_agent(L, self->to_core, id);
  if (lua_isnil(L, -1)) return;
  qy_lua_push_mind(L, lua_gettop(L), qy_lua_agent(L, -1)->mind);
  lua_pushvalue(L, -3);
  if (qy_lua_test_mind(L, -2)) lua_setiuservalue(L, -2, 1);
}

// A list of agents is their ids, each followed by its values, and then 0.
static qy_id pass_id(const transfer *self, qy_id id) {
  if (self->archive) qy_archive_integer(self->archive, &id);
  check(self, true, "an agent's id");
  return id;
}

enum { WARMED = 32 };

// Handles and their tables lie all over memory. In loops as short as these, many are fetched at once.
static void warm_handles(lua_State *L, int handles, const qy_world *world, size_t first) {
  int top = lua_gettop(L), count = (int)qy_min((double)(world->agents.count - first), WARMED);
  luaL_checkstack(L, WARMED + 1, NULL);
  for (int i = 0; i < count; i++)
    lua_rawgeti(L, handles, world->agents.items[first + i].id),
        qy_prefetch_member(world, first + i + WARMED, id);
  for (int i = 1; i <= count; i++) qy_prefetch(lua_touserdata(L, top + i));
  for (int i = 1; i <= count; i++) {
    if (lua_isnil(L, top + i)) continue;
    if (lua_getiuservalue(L, top + i, QY_LUA_DATA) == LUA_TTABLE)
      qy_prefetch_bytes(lua_topointer(L, -1), 0, 2 * QY_CACHE_LINE);
    lua_pop(L, 1);
  }
  lua_settop(L, top);
}

// Pops an agent's `data` into the new world. Making its handle can wait until the script comes across it.
static void give_data(const transfer *self, qy_id id) {
  lua_State *L = self->L;
  if (lua_rawgeti(L, self->to_handles, id) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_rawseti(L, self->to_unclaimed, id);
  } else {
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, QY_LUA_DATA);
  }
}

// If there is an old world, the agent's handle there, or nil, lies below its `data` on top of the stack.
static void pass_live_agent(const transfer *self, qy_id id) {
  int old = lua_gettop(self->L) - 1;
  pass_value(self, "agent %I's data", id);
  if (self->to) give_data(self, id);
  pass_brain_fields(self, id, old);
}

static void read_live_agents(const transfer *self) {
  int top = lua_gettop(self->L);
  for (qy_id id; (id = pass_id(self, 0)); lua_settop(self->L, top)) {
    const qy_agent *agent = qy_world_recall(self->to, id);
    check(self, agent, "an agent's id");
    qy_prefetch_member(self->to, (size_t)(agent - self->to->agents.items), id);
    pass_live_agent(self, id);
  }
}

static void pass_live_agents(transfer *self) {
  lua_State *L = self->L;
  if (self->to) {
    self->to_handles = (lua_getiuservalue(L, self->to_core, QY_LUA_HANDLES), lua_gettop(L));
    self->to_unclaimed = (lua_getiuservalue(L, self->to_core, QY_LUA_UNCLAIMED_DATA), lua_gettop(L));
  }
  if (!self->from) {
    read_live_agents(self);
    return;
  }
  int unclaimed = (lua_getiuservalue(L, self->from_core, QY_LUA_UNCLAIMED_DATA), lua_gettop(L));
  int handles = (lua_getiuservalue(L, self->from_core, QY_LUA_HANDLES), lua_gettop(L)), handle = handles + 1;
  for (size_t i = 0; i < self->from->agents.count; i++, lua_settop(L, handles)) {
    if (i % WARMED == 0) warm_handles(L, handles, self->from, i);
    qy_id id = self->from->agents.items[i].id;
    bool has_values = lua_rawgeti(L, handles, id) == LUA_TNIL
                          ? lua_rawgeti(L, unclaimed, id) != LUA_TNIL
                          : lua_getiuservalue(L, handle, QY_LUA_DATA) != LUA_TNIL ||
                                push_brain_fields(L, handle) != LUA_TNIL;
    lua_settop(L, handle + 1);
    if (has_values) pass_live_agent(self, pass_id(self, id));
  }
  pass_id(self, 0);
}

static void archive_remains(const transfer *self, qy_agent *remains) {
  qy_agent copy = *remains;
  qy_agent_archive(self->archive, &copy, NULL);
  if (!qy_archive_reads(self->archive)) return;
  bool valid = copy.id == remains->id && !copy.alive && !copy.senses &&
               (size_t)copy.team < self->to->teams.count &&
               (copy.squad == QY_NO_GROUP || (size_t)copy.squad < self->to->squads.count);
  qy_agent_strip(&copy);
  qy_free(copy.senses);
  check(self, valid, "a dead agent");
  *remains = copy;
}

static void pass_forgotten_agent(const transfer *self, qy_id id) {
  lua_State *L = self->L;
  int top = lua_gettop(L), old = top + 1;
  lua_rawgeti(L, self->forgotten, id);
  if (self->to) check(self, find(L, FORGOTTEN_AGENT, id, (void *)self), "an agent's id");
  int new = lua_gettop(L);
  if (self->archive)
    archive_remains(self, qy_lua_agent(L, new));
  else
    *qy_lua_agent(L, new) = *qy_lua_agent(L, old);
  if (self->to) lua_getiuservalue(L, new, QY_LUA_REMAINS);
  if (self->from) lua_getiuservalue(L, old, QY_LUA_REMAINS), lua_getiuservalue(L, -1, 1), lua_remove(L, -2);
  pass_value(self, "agent %I's state", id);
  if (self->to) lua_setiuservalue(L, -2, 1);
  if (self->from) lua_getiuservalue(L, old, QY_LUA_DATA);
  pass_value(self, "agent %I's data", id);
  if (self->to) lua_setiuservalue(L, new, QY_LUA_DATA);
  pass_brain_fields(self, id, old);
  lua_settop(L, top);
}

// The values of one may name more. Each round goes in order of id, so that the bytes of a save repeat.
static void pass_forgotten_agents(transfer *self) {
  lua_State *L = self->L;
  for (qy_id id; !self->from && (id = pass_id(self, 0));) pass_forgotten_agent(self, id);
  for (size_t count = 1; self->from && count > 0; lua_pop(L, 1)) {
    for (count = 0, lua_pushnil(L); lua_next(L, self->pending); lua_pop(L, 1)) count++;
    qy_id *ids = lua_newuserdatauv(L, count * sizeof *ids, 0);
    for (count = 0, lua_pushnil(L); lua_next(L, self->pending); lua_pop(L, 1))
      ids[count++] = (qy_id)lua_tointeger(L, -2);
    qsort(ids, count, sizeof *ids, qy_compare_ids);
    lua_newtable(L);
    lua_replace(L, self->pending);
    for (size_t i = 0; i < count; i++) pass_forgotten_agent(self, pass_id(self, ids[i]));
  }
  if (self->from) pass_id(self, 0);
}

static void pass_values(transfer *self) {
  pass_space(self);
  pass_own_fields(self);
  pass_obstacles(self);
  pass_live_agents(self);
  pass_forgotten_agents(self);
}

static void archive_values(qy_archive *archive, qy_world *world, void *context) {
  transfer *self = context;
  if (qy_archive_reads(archive)) self->to = world;
  begin_packing(self, archive);
  pass_values(self);
}

// ---- The three calls ----

static int compare_names(const void *a, const void *b) {
  return strcmp(((const qy_name *)a)->name, ((const qy_name *)b)->name);
}

// Pushes the list that it gives: the functions and machines in the table at an index.
static qy_named list_named(lua_State *L, int table) {
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
  qy_name *names = lua_newuserdatauv(L, count * sizeof *names, 0);
  for (count = 0, lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      qy_lua_fail(L, "the keys of `named` must be strings, as in { guard = guard }");
    qy_name name = {lua_tostring(L, -2), qy_lua_brain(L, -1)};
    if (lua_isfunction(L, -1)) name.action = qy_lua_action(L, -1, QY_LUA_TIMER);
    if (name.brain) names[count++] = name;
  }
  qsort(names, count, sizeof *names, compare_names);
  return (qy_named){names, count};
}

// save(named)
static int save(lua_State *L) {
  transfer self = {L, .from = qy_lua_world(L, 1), .from_core = 1, .named = 2};
  luaL_checktype(L, 2, LUA_TTABLE);
  qy_save_options options = {list_named(L, 2), archive_values, &self};
  qy_archive *archive = qy_lua_new_archive(L, (qy_archive){.mode = QY_ARCHIVE_WRITE});
  if (!qy_world_archive(archive, &self.from, &options)) qy_lua_raise(L, &archive->error);
  lua_pushlstring(L, (const char *)archive->bytes.items, archive->bytes.count);
  qy_lua_close_archive(archive);
  return 1;
}

// Makes the new world keep alive the brains and timers' functions that it has come by.
static void adopt(lua_State *L, const transfer *self, size_t bytes) {
  enum { LEAST_MEMORY = 1 << 16 };
  qy_lua_push_kept(L, self->to_core, "functions");
  const qy_brain *latest = NULL;
  for (size_t i = 0; i < self->to->agents.count; i++) {
    const qy_mind *mind = self->to->agents.items[i].mind;
    qy_prefetch_member(self->to, i, mind);
    if (!mind || mind->brain == latest) continue;
    qy_lua_push_registered(L, latest = mind->brain);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
  }
  const qy_timers *timers = &self->to->rules->timers;
  for (size_t i = 0; i < timers->list.count; i++) {
    qy_lua_push_registered(L, timers->list.items[i].action.context);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
  }
  qy_lua_host_of(self->to)->inherited = self->to->last_id;
  qy_lua_weigh(L, LEAST_MEMORY + bytes + self->to->agents.count * sizeof(qy_agent));
}

// A save from C has no values, so the space's handle is made here, and the Lua half makes the obstacles'.
static int push_bare_parts(lua_State *L, const transfer *self) {
  qy_lua_push_space(L, self->to->space);
  lua_pushvalue(L, -1);
  qy_lua_set_extra(L, self->to_core, "space");
  const qy_obstacles *obstacles = &self->to->rules->obstacles;
  lua_newtable(L);
  for (size_t i = 0; i < obstacles->list.count; i++) {
    lua_pushinteger(L, obstacles->list.items[i].id);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 2;
}

// core.restore(new script's world, bytes, named, threads). For a save from C it gives the space, and the ids
// of the obstacles.
static int restore(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  luaL_checktype(L, 3, LUA_TTABLE);
  transfer self = {L, .named = 3};
  qy_save_options options = {
      .archive_values = archive_values, &self, .threads = (int)luaL_checkinteger(L, 4)};
  options.named = list_named(L, 3);
  qy_world **world = qy_lua_new_world(L, 1, &options.host);
  self.to_core = lua_gettop(L);
  qy_archive *archive = qy_lua_new_archive(L, qy_archive_reader(bytes, size));
  if (!qy_world_archive(archive, world, &options)) qy_lua_raise(L, &archive->error);
  qy_lua_close_archive(archive);
  bool is_from_c = !self.to;
  self.to = *world;
  adopt(L, &self, size);
  return is_from_c ? push_bare_parts(L, &self) : 0;
}

// clone(new script's world)
static int clone(lua_State *L) {
  transfer self = {L, .from = qy_lua_world(L, 1), .from_core = 1};
  qy_save_options options = {.threads = self.from->options.threads};
  qy_world **world = qy_lua_new_world(L, 2, &options.host);
  self.to_core = lua_gettop(L);
  qy_archive *writer = qy_lua_new_archive(L, (qy_archive){.mode = QY_ARCHIVE_WRITE, .copying = true});
  if (!qy_world_archive(writer, &self.from, &options)) qy_lua_raise(L, &writer->error);
  qy_archive *reader = qy_lua_new_archive(L, qy_archive_reader(writer->bytes.items, writer->bytes.count));
  reader->copying = true;
  if (!qy_world_archive(reader, world, &options)) qy_lua_raise(L, &reader->error);
  self.to = *world;
  begin_packing(&self, NULL);
  qy_lua_packer_copies_spaces(self.packer, writer, reader);
  pass_values(&self);
  qy_lua_push_kept(L, 1, "configs");
  qy_lua_set_extra(L, self.to_core, "configs");
  size_t size = writer->bytes.count + 4 * (size_t)self.to->space->node_count;
  qy_lua_close_archive(writer);
  qy_lua_close_archive(reader);
  adopt(L, &self, size);
  return 0;
}

int qy_open_saves(lua_State *L) {
  static const luaL_Reg methods[] = {{"save", save}, {"clone", clone}, {NULL, NULL}};
  lua_pushcfunction(L, restore);
  lua_setfield(L, -2, "restore");
  qy_lua_add_methods(L, "quarry.CoreWorld", methods);
  return 0;
}
