// Deep copies, made straight from table to table.
#include "bind/packing/packer.h"
#include "bind/random.h"

static void push_handle_copy(lua_State *L, qy_lua_packer *packer, int index, const qy_lua_type *type) {
  qy_archive *writer = packer->writer, *reader = packer->reader;
  void *object = qy_lua_object(L, index, type), **handle = qy_lua_new_handle(L, type);
  size_t start = writer->bytes.count;
  type->archive(writer, &object);
  qy_packer_check(L, writer);
  reader->next = writer->bytes.items + start;
  reader->end = writer->bytes.items + writer->bytes.count;
  type->archive(reader, handle);
  qy_packer_check(L, reader);
  if (type->is_shared) qy_lua_share(L, -1);
  qy_lua_show_as_list(L);
}

// Counting the keys first is quicker than letting the copy grow.
static void push_table_like(lua_State *L, int table) {
  lua_Unsigned keys = 0, length = lua_rawlen(L, table);
  for (lua_pushnil(L); lua_next(L, table); keys++) lua_pop(L, 1);
  if (length > keys) length = 0;
  lua_createtable(L, (int)length, (int)(keys - length));
}

static bool push_counterpart(lua_State *L, const qy_lua_naming *naming, int index) {
  if (!naming->identify) return false;
  if (lua_istable(L, index) && !(lua_getmetatable(L, index) && (lua_pop(L, 1), true))) return false;
  lua_Integer id;
  int tag = naming->identify(L, index, &id, naming->context);
  return tag && naming->find(L, tag, id, naming->context);
}

// Pushes a copy whose contents are yet to come, or gives false for a value that is shared.
static bool push_new_copy(lua_State *L, qy_lua_packer *packer, int index) {
  const qy_lua_naming *naming = &packer->naming;
  if (qy_address_number(&packer->with_names, lua_topointer(L, index))) return false;
  if (qy_lua_is_plain_table(L, index)) {
    if (naming->shares && naming->shares(L, index, naming->context)) return false;
    return push_table_like(L, index), true;
  }
  const qy_random *stream = qy_lua_random_stream(L, index);
  if (stream) return qy_lua_push_random_stream(L, *stream), true;
  const qy_lua_type *type = qy_lua_type_of(L, index);
  return type && type->archive && (push_handle_copy(L, packer, index, type), true);
}

// Replaces the value on top of the stack by its copy.
static void copy_top(lua_State *L, qy_lua_packer *packer) {
  int index = lua_gettop(L);
  if (lua_type(L, index) < LUA_TTABLE) return;
  lua_Integer number = qy_packer_number(packer, lua_topointer(L, index));
  if (number) {
    lua_rawgeti(L, packer->stash, number);
  } else if (!push_counterpart(L, &packer->naming, index)) {
    if (!push_new_copy(L, packer, index)) return;
    lua_pushvalue(L, -1);
    lua_rawseti(L, packer->stash, qy_packer_enlist(L, packer, index));
  }
  lua_replace(L, index);
}

static void copy_fields(lua_State *L, qy_lua_packer *packer, int table, int copy) {
  for (lua_pushnil(L); lua_next(L, table);) {
    copy_top(L, packer);
    lua_pushvalue(L, -2);
    copy_top(L, packer);
    lua_insert(L, -2);
    lua_rawset(L, copy);
  }
  if (!lua_getmetatable(L, table)) return;
  lua_setmetatable(L, copy);
  lua_pushvalue(L, copy);
  lua_pushvalue(L, table);
  lua_rawget(L, packer->attachments);
  copy_top(L, packer);
  lua_rawset(L, packer->attachments);
}

void qy_lua_copy(lua_State *L, qy_lua_packer *packer, int index) {
  qy_packer_begin(L, packer, NULL, 0);
  lua_pushvalue(L, index);
  copy_top(L, packer);
  while (packer->done < packer->met) {
    int type = qy_packer_push_met(L, packer, ++packer->done), original = lua_gettop(L);
    lua_rawgeti(L, packer->stash, packer->done);
    if (type == LUA_TTABLE) copy_fields(L, packer, original, original + 1);
    if (type == LUA_TUSERDATA)
      lua_getiuservalue(L, original, 1), copy_top(L, packer), lua_setiuservalue(L, original + 1, 1);
    lua_pop(L, 2);
  }
}
