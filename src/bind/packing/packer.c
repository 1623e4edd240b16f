#include "bind/packing/packer.h"

#include <ctype.h>

#include "base/memory.h"
#include "bind/custom.h"
#include "bind/solvers.h"

enum { WORKING_ROOM = 32 }; // on the stack

static void release_archive(void *archive) {
  qy_archive_free(archive);
  qy_free(archive);
}

static void release_packer(void *object) {
  qy_lua_packer *packer = object;
  qy_archive_free(&packer->own_writer);
  qy_archive_free(&packer->own_reader);
  qy_free(packer->numbers.slots);
  qy_free(packer->with_names.slots);
  qy_free(packer->entries.items);
  qy_free(packer->holders.items);
  qy_free(packer);
}

static const luaL_Reg no_methods[] = {{NULL, NULL}};
static const qy_lua_type archive_type = {
    .name = "quarry.Archive", .noun = "an archive", .release = release_archive, .methods = no_methods};
static const qy_lua_type packer_type = {
    .name = "quarry.Packer", .noun = "a packer", .release = release_packer, .methods = no_methods};

void qy_lua_define_packing_types(lua_State *L) {
  qy_lua_define_type(L, &archive_type);
  qy_lua_define_type(L, &packer_type);
  lua_pop(L, 2);
}

static void *new_zeroed(lua_State *L, const qy_lua_type *type, size_t size) {
  void **handle = qy_lua_new_handle(L, type);
  *handle = qy_calloc(1, size);
  if (!*handle) qy_lua_fail(L, "out of memory");
  return *handle;
}

qy_archive *qy_lua_new_archive(lua_State *L, qy_archive initial) {
  qy_archive *archive = new_zeroed(L, &archive_type, sizeof initial);
  *archive = initial;
  archive->find_registered = qy_lua_find_registered;
  archive->host = L;
  archive->indexes = qy_lua_index_store(L);
  return archive;
}

void qy_lua_close_archive(qy_archive *archive) {
  qy_archive_free(archive);
  *archive = (qy_archive){.failed = true};
}

static int push_table(lua_State *L) { return lua_newtable(L), lua_gettop(L); }

// A value with several names gets the first in order, so that the bytes do not depend on the traversal.
static void index_names(lua_State *L, const qy_lua_packer *packer) {
  for (lua_pushnil(L); lua_next(L, packer->naming.named); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      qy_lua_fail(L, "the keys of `named` must be strings, as in { guard = guard }");
    if (lua_type(L, -1) == LUA_TNUMBER) continue; // data needs no name, and NaN cannot be a key
    lua_pushvalue(L, -1);
    bool is_first =
        lua_rawget(L, packer->names) == LUA_TNIL || strcmp(lua_tostring(L, -3), lua_tostring(L, -1)) < 0;
    lua_pop(L, 1);
    if (!is_first) continue;
    lua_pushvalue(L, -1);
    lua_pushvalue(L, -3);
    lua_rawset(L, packer->names);
  }
}

static void note_names(lua_State *L, qy_lua_packer *packer, int names) {
  for (lua_pushnil(L); lua_next(L, names); lua_pop(L, 1)) {
    const void *address = lua_type(L, -2) < LUA_TTABLE ? NULL : lua_topointer(L, -2);
    if (address && !qy_address_number(&packer->with_names, address) &&
        !qy_address_add(&packer->with_names, address, 1))
      qy_lua_fail(L, "out of memory");
  }
}

static bool reads(const qy_lua_packer *packer) {
  return packer->archive && qy_archive_reads(packer->archive);
}

qy_lua_packer *qy_lua_new_packer(lua_State *L, qy_archive *archive, const qy_lua_naming *naming) {
  qy_lua_naming own = naming ? *naming : (qy_lua_naming){0};
  own.named = own.named && lua_istable(L, own.named) ? lua_absindex(L, own.named) : 0;
  luaL_checkstack(L, WORKING_ROOM, NULL);
  qy_lua_packer *packer = new_zeroed(L, &packer_type, sizeof *packer);
  packer->archive = archive;
  packer->naming = own;
  packer->own_writer = (qy_archive){.mode = QY_ARCHIVE_WRITE, .copying = true};
  packer->own_reader = (qy_archive){.mode = QY_ARCHIVE_READ, .copying = true};
  qy_lua_packer_copies_spaces(packer, &packer->own_writer, &packer->own_reader);
  packer->stash = push_table(L);
  packer->values = push_table(L);
  lua_getfield(L, LUA_REGISTRYINDEX, QY_BUILT_IN_KEY);
  lua_getfield(L, LUA_REGISTRYINDEX, QY_ATTACHMENTS_KEY);
  packer->built_in = lua_gettop(L) - 1;
  packer->attachments = lua_gettop(L);
  packer->names = push_table(L);
  if (own.named) index_names(L, packer);
  if (!reads(packer)) note_names(L, packer, packer->names), note_names(L, packer, packer->built_in);
  return packer;
}

void qy_lua_packer_copies_spaces(qy_lua_packer *packer, qy_archive *writer, qy_archive *reader) {
  packer->writer = writer;
  packer->reader = reader;
}

void qy_packer_begin(lua_State *L, qy_lua_packer *packer, const char *place, lua_Integer id) {
  luaL_checkstack(L, WORKING_ROOM, NULL);
  packer->holder = packer->key = 0;
  packer->place = place;
  packer->place_id = id;
}

lua_Integer qy_packer_enlist(lua_State *L, qy_lua_packer *packer, int index) {
  lua_pushvalue(L, index);
  lua_rawseti(L, packer->values, ++packer->met);
  if ((packer->archive && !qy_push(&packer->holders, packer->holder)) ||
      (!reads(packer) && !qy_address_add(&packer->numbers, lua_topointer(L, index), (size_t)packer->met)))
    qy_lua_fail(L, "out of memory");
  return packer->met;
}

static bool is_identifier(const char *text) {
  if (isdigit((unsigned char)*text) || !*text) return false;
  while (isalnum((unsigned char)*text) || *text == '_') text++;
  return !*text;
}

// Replaces the key on top of the stack by how it is written in a place.
static void show_key(lua_State *L) {
  enum { LONGEST_SHOWN = 60 };
  int type = lua_type(L, -1);
  if (type == LUA_TNIL)
    lua_pushliteral(L, "");
  else if (type == LUA_TSTRING && lua_rawlen(L, -1) <= LONGEST_SHOWN)
    lua_pushfstring(L, is_identifier(lua_tostring(L, -1)) ? ".%s" : "[\"%s\"]", lua_tostring(L, -1));
  else if (type == LUA_TNUMBER)
    lua_pushfstring(L, "[%s]", lua_tostring(L, -1));
  else if (type == LUA_TBOOLEAN)
    lua_pushstring(L, lua_toboolean(L, -1) ? "[true]" : "[false]");
  else
    lua_pushfstring(L, "[%s]",
                    qy_lua_type_of(L, -1) ? qy_lua_type_of(L, -1)->noun
                    : type == LUA_TTABLE  ? "a table"
                                          : "a key");
  lua_remove(L, -2);
}

static void prefix_key(lua_State *L) {
  show_key(L);
  lua_insert(L, -2);
  lua_concat(L, 2);
}

// Pushes a key under which the value with one number lies in that with another, or nil.
static void push_key_of(lua_State *L, const qy_lua_packer *packer, lua_Integer number, lua_Integer holder) {
  int value = (lua_rawgeti(L, packer->values, number), lua_gettop(L));
  bool found = false;
  if (lua_rawgeti(L, packer->values, holder) == LUA_TTABLE)
    for (lua_pushnil(L); !found && lua_next(L, value + 1); lua_pop(L, 1)) found = lua_rawequal(L, value, -1);
  if (!found) lua_pushnil(L);
  lua_replace(L, value);
  lua_settop(L, value);
}

// Of a long trail it shows only the end.
const char *qy_packer_push_place(lua_State *L, const qy_lua_packer *packer) {
  enum { MOST_STEPS = 8 };
  lua_pushfstring(L, packer->place, packer->place_id);
  lua_pushliteral(L, "");
  if (packer->key) lua_pushvalue(L, packer->key), prefix_key(L);
  lua_Integer holder = packer->holder;
  for (int steps = 0; holder && steps < MOST_STEPS; steps++) {
    lua_Integer held = holder;
    holder = packer->holders.items[held - 1];
    push_key_of(L, packer, held, holder);
    prefix_key(L);
  }
  lua_pushstring(L, holder ? "[...]" : "");
  lua_insert(L, -2);
  lua_concat(L, 3);
  return lua_tostring(L, -1);
}

void qy_packer_check(lua_State *L, const qy_archive *archive) {
  if (archive->failed) qy_lua_raise(L, &archive->error);
}
