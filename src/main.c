// The `quarry` program: a Lua state that knows where the Lua half is, and hands it the command line.
#include <limits.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bind/bind.h"
#include "io/slabs.h"

// The Lua half lies beside the program in a build tree. Once installed, it is where Lua keeps modules under
// that prefix, as are the libraries that LuaRocks fetched for it.
static const char start[] = "local program, words = ...\n"
                            "local folder = program:match('^(.*)/')\n"
                            "local lua = folder .. '/lua'\n"
                            "local probe <close> = io.open(lua .. '/quarry/init.lua')\n"
                            "if not probe then\n"
                            "  local prefix = folder:match('^(.*)/') or ''\n"
                            "  lua = prefix .. '/share/lua/5.4'\n"
                            "  package.cpath = prefix .. '/lib/lua/5.4/?.so;' .. package.cpath\n"
                            "end\n"
                            "package.path = lua .. '/?.lua;' .. lua .. '/?/init.lua;' .. package.path\n"
                            "require('quarry.core').program = program\n"
                            "return require('quarry.cli').main(words)\n";

static int run(lua_State *L) {
  char **words = lua_touserdata(L, 1), program[PATH_MAX];
  ssize_t length = readlink("/proc/self/exe", program, sizeof program);
  if (length <= 0) return luaL_error(L, "cannot find the program's own folder");
  luaL_openlibs(L);
  luaL_requiref(L, "quarry.core", luaopen_quarry_core, false);
  if (luaL_loadbuffer(L, start, strlen(start), "=quarry") != LUA_OK) return lua_error(L);
  lua_pushlstring(L, program, (size_t)length);
  lua_newtable(L);
  for (int i = 1; words[0] && words[i]; i++) {
    lua_pushstring(L, words[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 2, 1);
  return 1;
}

typedef struct warnings {
  bool on, unfinished;
} warnings;

// Serves Lua's `warn`, which has no handler in a state with an allocator of its own.
static void warn(void *context, const char *piece, int goes_on) {
  warnings *self = context;
  if (!self->unfinished && !goes_on && piece[0] == '@')
    self->on = strcmp(piece, "@on") == 0 || (self->on && strcmp(piece, "@off") != 0);
  else if (self->on)
    fprintf(stderr, "%s%s%s", self->unfinished ? "" : "Lua warning: ", piece, goes_on ? "" : "\n");
  self->unfinished = goes_on;
}

int main(int argc, char **argv) {
  (void)argc;
  qy_slabs slabs = {0};
  lua_State *L = lua_newstate(qy_slabs_resize, &slabs);
  if (!L) {
    fputs("quarry: out of memory\n", stderr);
    return 1;
  }
  lua_setwarnf(L, warn, &(warnings){0});
  lua_pushcfunction(L, run);
  lua_pushlightuserdata(L, (void *)argv);
  bool ran = lua_pcall(L, 1, 1, 0) == LUA_OK;
  if (!ran) fprintf(stderr, "quarry: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "unknown error");
  int status = ran ? (int)lua_tointeger(L, -1) : 1;
  lua_close(L);
  qy_slabs_free(&slabs);
  return status;
}
