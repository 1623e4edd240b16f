// What packing, unpacking and copying share. None of them recurses: a table or a handle gets a number when it
// is first met, and its contents are dealt with later, in order of number.
#pragma once

#include "bind/packing.h"

// Two tables in the registry. One holds the library's own functions and metatables by name, and their names
// by value. The other holds, by a table that has one of those metatables, the data that its methods need.
#define QY_BUILT_IN_KEY "quarry.built_in"
#define QY_ATTACHMENTS_KEY "quarry.attachments"

// What a stored value begins with. These numbers are part of the format of saves.
typedef enum qy_packed_type {
  QY_PACKED_NIL,
  QY_PACKED_FALSE,
  QY_PACKED_TRUE,
  QY_PACKED_INTEGER,
  QY_PACKED_FLOAT,
  QY_PACKED_STRING,
  QY_PACKED_NAMED,      // by the user
  QY_PACKED_BUILT_IN,   // by the library
  QY_PACKED_IDENTIFIED, // a tag and an id
  QY_PACKED_MET,        // the number of an earlier value of one of the last three types
  QY_PACKED_TABLE,
  QY_PACKED_HANDLE,
  QY_PACKED_STREAM,
} qy_packed_type;

// A value as it is stored. For one of the last three types, `address` says which it is.
typedef struct qy_packed_value {
  qy_packed_type type;
  int tag;
  lua_Integer integer;
  double number;
  const char *text;
  size_t length;
  const void *address;
} qy_packed_value;

// If either of the two is yet to be met, both lie in the packer's `stash`, from `place` on.
typedef struct qy_packed_entry {
  qy_packed_value key, value;
  lua_Integer place;
} qy_packed_entry;

struct qy_lua_packer {
  qy_archive *archive;
  qy_lua_naming naming;
  qy_archive *writer, *reader; // for copying handles
  qy_archive own_writer, own_reader;
  qy_address_map numbers;    // of the values that a writer or a copier has met
  qy_address_map with_names; // the values in `names` or `built_in`, so that no others need be looked up there
  QY_ARRAY(qy_packed_entry) entries; // of the table being packed
  QY_ARRAY(lua_Integer) holders;     // by number, from 1: that of the value in which it was found

  lua_Integer met, done; // how many values have numbers, and how many have had their contents dealt with
  // Stack indices of tables.
  int values; // by number
  int stash;  // for a writer, see qy_packed_entry; for a copier, the copies by number
  int names;  // by value: its name in `named`
  int built_in, attachments;

  // Where the value in hand was found: under the key at this stack index, in the value with this number.
  // Either may be 0. The holder is 0 for the value that was given.
  lua_Integer holder;
  int key;
  const char *place;
  lua_Integer place_id;

  int likely_keys; // as many as the last table that was given had, since such tables are often alike
};

// Starts on a value that was given.
void qy_packer_begin(lua_State *L, qy_lua_packer *packer, const char *place, lua_Integer id);
// Gives the value at an index the next number.
lua_Integer qy_packer_enlist(lua_State *L, qy_lua_packer *packer, int index);
// The number of the value at an address, or 0.
static inline lua_Integer qy_packer_number(const qy_lua_packer *packer, const void *address) {
  return (lua_Integer)qy_address_number(&packer->numbers, address);
}
// Pushes the value that has a number, and gives its Lua type, which for any handle is that of a userdata.
static inline int qy_packer_push_met(lua_State *L, const qy_lua_packer *packer, lua_Integer number) {
  int type = lua_rawgeti(L, packer->values, number);
  return type == LUA_TTABLE && !qy_lua_is_plain_table(L, -1) ? LUA_TUSERDATA : type;
}
// Pushes where the value in hand was found, such as "agent 7's data.plan[2]".
const char *qy_packer_push_place(lua_State *L, const qy_lua_packer *packer);
// Raises the archive's error, if it has failed.
void qy_packer_check(lua_State *L, const qy_archive *archive);
void qy_lua_define_packing_types(lua_State *L);
