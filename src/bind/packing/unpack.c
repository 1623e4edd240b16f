// Reads what pack.c wrote. Tables are filled raw, and a metatable can only be one that has a name.
#include "bind/packing/packer.h"
#include "bind/random.h"

_Noreturn static void reject(lua_State *L, qy_archive *archive, const char *what) {
  qy_archive_reject(archive, what);
  qy_lua_raise(L, &archive->error);
}

static void require(lua_State *L, qy_archive *archive, bool valid, const char *what) {
  if (!valid || archive->failed) reject(L, archive, what);
}

static void push_text(lua_State *L, qy_archive *archive) {
  size_t length = qy_archive_count(archive, 0, 1);
  lua_pushlstring(L, (const char *)archive->next, length);
  archive->next += length;
}

static void push_by_name(lua_State *L, qy_lua_packer *packer, qy_packed_type type) {
  int table = type == QY_PACKED_NAMED ? packer->naming.named : packer->built_in;
  push_text(L, packer->archive);
  qy_packer_check(L, packer->archive);
  lua_pushvalue(L, -1);
  if (table && lua_rawget(L, table) != LUA_TNIL) {
    lua_remove(L, -2);
    return;
  }
  require(L, packer->archive, type == QY_PACKED_NAMED, "the name of a function");
  const char *name = lua_tostring(L, -2);
  qy_lua_fail(L, "%s was saved as '%s', which is not in `named`", qy_packer_push_place(L, packer), name);
}

static void push_identified(lua_State *L, qy_lua_packer *packer) {
  const qy_lua_naming *naming = &packer->naming;
  uint8_t tag = 0;
  lua_Integer id = 0;
  qy_archive_integer(packer->archive, &tag);
  qy_archive_integer(packer->archive, &id);
  require(L, packer->archive, tag && naming->find, "a reference");
  require(L, packer->archive, naming->find(L, tag, id, naming->context), "a reference");
}

static void push_handle(lua_State *L, qy_archive *archive) {
  char name[QY_ARCHIVE_NAME_SIZE];
  const qy_lua_type *type = qy_lua_type_named(L, qy_archive_name(archive, NULL, name));
  if (!type || !type->archive) reject(L, archive, "the type of a value");
  void **handle = qy_lua_new_handle(L, type);
  if (!type->archive(archive, handle) || archive->failed) return;
  qy_lua_show_as_list(L);
  if (type->is_shared) qy_lua_share(L, -1);
}

static void push_stream(lua_State *L, qy_archive *archive) {
  qy_random state;
  qy_archive_bytes(archive, &state, sizeof state);
  qy_lua_push_random_stream(L, state);
}

static qy_packed_type unpack_value(lua_State *L, qy_lua_packer *packer) {
  qy_archive *archive = packer->archive;
  uint8_t type = 0;
  lua_Integer integer = 0;
  double number = 0;
  qy_archive_integer(archive, &type);
  require(L, archive, type <= QY_PACKED_STREAM, "the type of a value");
  if (type == QY_PACKED_INTEGER || type == QY_PACKED_MET) qy_archive_integer(archive, &integer);
  switch ((qy_packed_type)type) {
  case QY_PACKED_NIL: lua_pushnil(L); break;
  case QY_PACKED_FALSE:
  case QY_PACKED_TRUE: lua_pushboolean(L, type == QY_PACKED_TRUE); break;
  case QY_PACKED_INTEGER:
    if (!qy_lua_holds_integer(integer))
      qy_lua_fail(L, "%s is %lld, which is too large for LuaJIT to hold exactly",
                  qy_packer_push_place(L, packer), integer);
    lua_pushinteger(L, integer);
    break;
  case QY_PACKED_FLOAT: qy_archive_double(archive, &number), lua_pushnumber(L, number); break;
  case QY_PACKED_STRING: push_text(L, archive); break;
  case QY_PACKED_NAMED:
  case QY_PACKED_BUILT_IN: push_by_name(L, packer, (qy_packed_type)type); break;
  case QY_PACKED_IDENTIFIED: push_identified(L, packer); break;
  case QY_PACKED_MET:
    require(L, archive, lua_rawgeti(L, packer->values, integer) != LUA_TNIL, "a reference");
    break;
  case QY_PACKED_TABLE: lua_createtable(L, 0, packer->holder ? 0 : packer->likely_keys); break;
  case QY_PACKED_HANDLE: push_handle(L, archive); break;
  case QY_PACKED_STREAM: push_stream(L, archive); break;
  }
  qy_packer_check(L, archive);
  if (type >= QY_PACKED_TABLE) qy_packer_enlist(L, packer, lua_gettop(L));
  return (qy_packed_type)type;
}

// Reads the value for the key on top of the stack, and pops the key.
static void unpack_field(lua_State *L, qy_lua_packer *packer, int table) {
  packer->key = lua_gettop(L);
  unpack_value(L, packer);
  packer->key = 0;
  lua_rawset(L, table);
}

static void unpack_metatable(lua_State *L, qy_lua_packer *packer, int table) {
  qy_packed_type meta = unpack_value(L, packer);
  if (meta == QY_PACKED_NAMED && !lua_istable(L, -1))
    qy_lua_fail(L, "`named` gives no table for the metatable of %s", qy_packer_push_place(L, packer));
  require(L, packer->archive, (meta == QY_PACKED_NAMED || meta == QY_PACKED_BUILT_IN) && lua_istable(L, -1),
          "a metatable");
  lua_setmetatable(L, table);
  lua_pushvalue(L, table), unpack_value(L, packer), lua_rawset(L, packer->attachments);
}

// Reads a nil, if one comes next. That is the usual case for a metatable and for a brain's values.
static bool skip_nil(qy_archive *archive) {
  bool is_nil = archive->next < archive->end && *archive->next == QY_PACKED_NIL;
  archive->next += is_nil;
  return is_nil;
}

static void unpack_table(lua_State *L, qy_lua_packer *packer, int table) {
  enum { MOST_LIKELY_KEYS = 16 };
  qy_archive *archive = packer->archive;
  if (!skip_nil(archive)) unpack_metatable(L, packer, table);
  lua_Integer length = (lua_Integer)qy_archive_count(archive, 0, 1);
  for (lua_Integer i = 1; i <= length; i++) lua_pushinteger(L, i), unpack_field(L, packer, table);
  size_t count = qy_archive_count(archive, 0, 2);
  if (packer->holders.items[packer->holder - 1] == 0)
    packer->likely_keys = count <= MOST_LIKELY_KEYS ? (int)count : 0;
  for (; count > 0; count--) {
    unpack_value(L, packer);
    require(L, archive, !lua_isnil(L, -1) && lua_rawequal(L, -1, -1), "a key of a table");
    unpack_field(L, packer, table);
  }
}

void qy_lua_unpack(lua_State *L, qy_lua_packer *packer, const char *place, lua_Integer id) {
  if (skip_nil(packer->archive)) {
    lua_pushnil(L);
    return;
  }
  qy_packer_begin(L, packer, place, id);
  unpack_value(L, packer);
  while (packer->done < packer->met) {
    packer->holder = ++packer->done;
    int type = qy_packer_push_met(L, packer, packer->holder);
    if (type == LUA_TTABLE) unpack_table(L, packer, lua_gettop(L));
    if (type == LUA_TUSERDATA) unpack_value(L, packer), lua_setiuservalue(L, -2, 1);
    lua_pop(L, 1);
  }
  qy_packer_check(L, packer->archive);
}
