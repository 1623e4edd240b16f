// A table is stored as its metatable and attachment, its values from 1 up to the first gap, and then its
// other keys in order, each with its value. A handle is stored as its type, its object, and later its extras.
#include <stdlib.h>

#include "bind/packing/packer.h"
#include "bind/random.h"

// The value at an index must be one that cannot be data. Gives the name that a table has for it, or NULL.
static const char *name_in(lua_State *L, int names, int index, size_t *length) {
  lua_pushvalue(L, index);
  const char *name = lua_rawget(L, names) == LUA_TSTRING ? lua_tolstring(L, -1, length) : NULL;
  lua_pop(L, 1);
  return name;
}

static bool has_metatable(lua_State *L, int index) {
  return lua_getmetatable(L, index) && (lua_pop(L, 1), true);
}

static qy_packed_value classify_object(lua_State *L, const qy_lua_packer *packer, int index, int type) {
  const qy_lua_naming *naming = &packer->naming;
  qy_packed_value found = {QY_PACKED_MET,
                           .address = type == LUA_TLIGHTUSERDATA ? NULL : lua_topointer(L, index)};
  if ((found.integer = qy_packer_number(packer, found.address))) return found;
  bool is_bare_table = type == LUA_TTABLE && !has_metatable(L, index);
  if (naming->identify && !is_bare_table &&
      (found.tag = naming->identify(L, index, &found.integer, naming->context)))
    return found.type = QY_PACKED_IDENTIFIED, found;
  found.integer = 0;
  if (!found.address || qy_address_number(&packer->with_names, found.address)) {
    if ((found.text = name_in(L, packer->names, index, &found.length)))
      return found.type = QY_PACKED_NAMED, found;
    if ((found.text = name_in(L, packer->built_in, index, &found.length)))
      return found.type = QY_PACKED_BUILT_IN, found;
  }
  found.type = is_bare_table || qy_lua_is_plain_table(L, index) ? QY_PACKED_TABLE
               : qy_lua_random_stream(L, index)                 ? QY_PACKED_STREAM
                                                                : QY_PACKED_HANDLE;
  return found;
}

// How the value at an absolute index is stored. What cannot be stored counts as a handle.
static qy_packed_value classify(lua_State *L, const qy_lua_packer *packer, int index) {
  qy_packed_value found = {QY_PACKED_STRING};
  int type = lua_type(L, index);
  switch (type) {
  case LUA_TNONE:
  case LUA_TNIL: return (qy_packed_value){QY_PACKED_NIL};
  case LUA_TBOOLEAN: return (qy_packed_value){lua_toboolean(L, index) ? QY_PACKED_TRUE : QY_PACKED_FALSE};
  case LUA_TNUMBER:
    return lua_isinteger(L, index) ? (qy_packed_value){QY_PACKED_INTEGER, .integer = lua_tointeger(L, index)}
                                   : (qy_packed_value){QY_PACKED_FLOAT, .number = lua_tonumber(L, index)};
  case LUA_TSTRING: found.text = lua_tolstring(L, index, &found.length); return found;
  default: return classify_object(L, packer, index, type);
  }
}

// ---- One value ----

_Noreturn static void refuse(lua_State *L, const qy_lua_packer *packer, int index) {
  const qy_lua_type *type = qy_lua_type_of(L, index);
  const qy_lua_naming *naming = &packer->naming;
  const char *noun = type                       ? type->noun
                     : lua_isfunction(L, index) ? "a function"
                     : lua_isthread(L, index)   ? "a coroutine"
                                                : "a userdata";
  const char *place = qy_packer_push_place(L, packer);
  if (lua_istable(L, index) && !(naming->shares && naming->shares(L, index, naming->context)))
    qy_lua_fail(L, "%s is a table with a metatable, and neither is in `named`", place);
  qy_lua_fail(L, "%s is %s, which is not in `named`", place, lua_istable(L, index) ? "a brain" : noun);
}

static bool has_known_metatable(lua_State *L, const qy_lua_packer *packer, int index) {
  if (!lua_getmetatable(L, index)) return true;
  qy_packed_type type = classify(L, packer, lua_gettop(L)).type;
  lua_pop(L, 1);
  return type == QY_PACKED_NAMED || type == QY_PACKED_BUILT_IN;
}

static void pack_handle(lua_State *L, qy_lua_packer *packer, int index) {
  const qy_lua_type *type = qy_lua_type_of(L, index);
  if (!type || !type->archive) refuse(L, packer, index);
  void *object = qy_lua_object(L, index, type);
  qy_archive_name(packer->archive, type->name, NULL);
  if (!type->archive(packer->archive, &object))
    qy_lua_fail(L, "%s: %s", qy_packer_push_place(L, packer), packer->archive->error.message);
}

// `index` is used only for a value of the last three types, which may have been met since it was classified.
static void pack_classified(lua_State *L, qy_lua_packer *packer, const qy_packed_value *value, int index) {
  qy_archive *archive = packer->archive;
  lua_Integer met = value->type >= QY_PACKED_TABLE ? qy_packer_number(packer, value->address) : 0;
  uint8_t type = (uint8_t)(met ? QY_PACKED_MET : value->type);
  qy_archive_integer(archive, &type);
  if (type == QY_PACKED_IDENTIFIED) qy_archive_integer(archive, &(uint8_t){(uint8_t)value->tag});
  if (type == QY_PACKED_INTEGER || type == QY_PACKED_IDENTIFIED || type == QY_PACKED_MET)
    qy_archive_integer(archive, &(lua_Integer){met ? met : value->integer});
  if (type == QY_PACKED_FLOAT) qy_archive_double(archive, &(double){value->number});
  if (value->length > UINT32_MAX)
    qy_lua_fail(L, "%s holds over 4 GB of text", qy_packer_push_place(L, packer));
  if (value->text)
    qy_archive_bytes(archive, (char *)value->text, qy_archive_count(archive, value->length, 1));
  if (type < QY_PACKED_TABLE) return;
  if (type == QY_PACKED_TABLE && !has_known_metatable(L, packer, index)) refuse(L, packer, index);
  if (type == QY_PACKED_HANDLE) pack_handle(L, packer, index);
  if (type == QY_PACKED_STREAM) qy_archive_bytes(archive, qy_lua_random_stream(L, index), sizeof(qy_random));
  qy_packer_enlist(L, packer, index);
}

static void pack_value(lua_State *L, qy_lua_packer *packer, int index) {
  qy_packed_value value = classify(L, packer, index);
  pack_classified(L, packer, &value, index);
}

static void pack_top(lua_State *L, qy_lua_packer *packer) {
  pack_value(L, packer, lua_gettop(L));
  lua_pop(L, 1);
}

// ---- The order of keys ----

// A hash of what the value on top of the stack holds, to some depth, in whatever order it is traversed.
static uint64_t digest(lua_State *L, const qy_lua_packer *packer, int depth) {
  int index = lua_gettop(L);
  qy_packed_value value = classify(L, packer, index);
  uint64_t hash =
      qy_hash(qy_hash_double(value.type << 8 | (unsigned)value.tag, value.number), (uint64_t)value.integer);
  if (value.text) hash = qy_hash_text(hash, value.text, value.length);
  if (value.type != QY_PACKED_TABLE || depth == 0) return hash;
  for (lua_pushnil(L); lua_next(L, index);) {
    uint64_t entry = digest(L, packer, depth - 1);
    lua_pop(L, 1);
    hash += qy_hash(entry, digest(L, packer, 0));
  }
  return hash;
}

static int compare_keys(const void *first, const void *second) {
  const qy_packed_value *a = &((const qy_packed_entry *)first)->key,
                        *b = &((const qy_packed_entry *)second)->key;
  if (a->type != b->type) return a->type < b->type ? -1 : 1;
  if (a->tag != b->tag) return a->tag - b->tag;
  if (a->integer != b->integer) return a->integer < b->integer ? -1 : 1;
  if (a->number != b->number) return a->number < b->number ? -1 : 1;
  int order = a->text ? memcmp(a->text, b->text, a->length < b->length ? a->length : b->length) : 0;
  return order ? order : (a->length > b->length) - (a->length < b->length);
}

// Lists the entries whose keys are not 1 to `length`. A key that is a table not met before has nothing to be
// sorted by but what it holds and what it maps to; only among those that agree in that does the traversal
// decide.
static void sort_entries(lua_State *L, qy_lua_packer *packer, int table, lua_Integer length) {
  enum { DIGEST_DEPTH = 2 };
  int key = lua_gettop(L) + 1, value = key + 1;
  packer->entries.count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_settop(L, key)) {
    qy_packed_entry entry = {classify(L, packer, key)};
    if (entry.key.type == QY_PACKED_INTEGER && entry.key.integer >= 1 && entry.key.integer <= length)
      continue;
    entry.value = classify(L, packer, value);
    if (entry.key.type >= QY_PACKED_TABLE) {
      uint64_t maps_to = digest(L, packer, DIGEST_DEPTH);
      lua_pushvalue(L, key);
      entry.key.integer = (lua_Integer)(qy_hash(maps_to, digest(L, packer, DIGEST_DEPTH)) >> 1);
    }
    if (entry.key.type >= QY_PACKED_TABLE || entry.value.type >= QY_PACKED_TABLE) {
      entry.place = 2 * (lua_Integer)packer->entries.count + 1;
      lua_pushvalue(L, key), lua_rawseti(L, packer->stash, entry.place);
      lua_pushvalue(L, value), lua_rawseti(L, packer->stash, entry.place + 1);
    }
    if (!qy_push(&packer->entries, entry)) qy_lua_fail(L, "out of memory");
  }
  if (packer->entries.count > 1)
    qsort(packer->entries.items, packer->entries.count, sizeof *packer->entries.items, compare_keys);
}

// ---- Contents ----

static void pack_entry(lua_State *L, qy_lua_packer *packer, const qy_packed_entry *entry) {
  if (entry->place) {
    packer->key = (lua_rawgeti(L, packer->stash, entry->place), lua_gettop(L));
    lua_rawgeti(L, packer->stash, entry->place + 1);
  }
  pack_classified(L, packer, &entry->key, packer->key);
  pack_classified(L, packer, &entry->value, packer->key + 1);
  if (entry->place) lua_pop(L, 2);
  packer->key = 0;
}

static void pack_table(lua_State *L, qy_lua_packer *packer, int table) {
  if (lua_getmetatable(L, table)) {
    pack_top(L, packer);
    lua_pushvalue(L, table), lua_rawget(L, packer->attachments), pack_top(L, packer);
  } else {
    qy_archive_integer(packer->archive, &(uint8_t){QY_PACKED_NIL});
  }

  lua_Integer length = 0; // lua_rawlen may give any border, depending on the table's history
  for (; lua_rawgeti(L, table, length + 1) != LUA_TNIL; length++) lua_pop(L, 1);
  lua_pop(L, 1);
  qy_archive_count(packer->archive, (size_t)length, 1);
  for (lua_Integer i = 1; i <= length; i++) {
    packer->key = (lua_pushinteger(L, i), lua_gettop(L));
    lua_rawgeti(L, table, i);
    pack_value(L, packer, packer->key + 1);
    lua_pop(L, 2);
  }
  packer->key = 0;

  sort_entries(L, packer, table, length);
  qy_archive_count(packer->archive, packer->entries.count, 2);
  for (size_t i = 0; i < packer->entries.count; i++) pack_entry(L, packer, &packer->entries.items[i]);
}

void qy_lua_pack(lua_State *L, qy_lua_packer *packer, int index, const char *place, lua_Integer id) {
  if (lua_isnil(L, index)) {
    qy_archive_integer(packer->archive, &(uint8_t){QY_PACKED_NIL});
    return;
  }
  qy_packer_begin(L, packer, place, id);
  pack_value(L, packer, lua_absindex(L, index));
  while (packer->done < packer->met) {
    packer->holder = ++packer->done;
    int type = qy_packer_push_met(L, packer, packer->holder);
    if (type == LUA_TTABLE) pack_table(L, packer, lua_gettop(L));
    if (type == LUA_TUSERDATA) lua_getiuservalue(L, -1, 1), pack_top(L, packer);
    lua_pop(L, 1);
  }
  qy_packer_check(L, packer->archive);
}
