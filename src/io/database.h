// An SQLite file that is only ever data: its views and triggers never run, since it may be a stranger's.
#pragma once

#include <sqlite3.h>
#include <sys/types.h>

#include "base/error.h"

typedef struct qy_database {
  sqlite3 *connection;
  sqlite3_stmt **statements; // owned here, so that none outlives the connection
  int statement_count;
  int claim; // the descriptor that holds a writer's lock, or -1
  pid_t owner;
  struct qy_database *next_inherited;
} qy_database;

// A writer creates the file if need be, and keeps other writers out until it closes or dies.
qy_database *qy_database_open(const char *file, bool writer, qy_error *error);

// Does nothing in a forked child, which must not touch its parent's connection.
void qy_database_close(qy_database *database);

// Compiles one statement, which becomes the last of `statements`.
bool qy_database_prepare(qy_database *database, const char *sql, qy_error *error);

// Runs statements, waiting no longer than this for another program's lock, and gives SQLite's code.
int qy_database_attempt(qy_database *database, const char *sql, int milliseconds);

// Whether a file is on a kind of file system that is known to belong to this machine.
bool qy_is_local_file(const char *file);

// Fills `error` with the cause of the connection's last failure, and gives false.
bool qy_database_fail(const qy_database *database, qy_error *error);
