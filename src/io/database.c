#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for F_OFD_SETLK
#include "io/database.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/memory.h"

enum { BUSY_MILLISECONDS = 30000, CLAIM_ATTEMPTS = 10, CLAIM_PAUSE_MILLISECONDS = 20 };

// Locks the first byte, which SQLite never locks. The lock belongs to the descriptor, because SQLite drops
// all of the process's own locks after each transaction. The workers of a killed writer hold it a moment
// more.
static bool claim(qy_database *database, const char *file, qy_error *error) {
  database->claim = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (database->claim < 0) return qy_fail(error, "cannot be written: %s", strerror(errno));
  signal(SIGXFSZ, SIG_IGN); // a limit on file size is then an error, like a full disk
  for (int attempt = 0; attempt < CLAIM_ATTEMPTS; attempt++) {
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};
    if (fcntl(database->claim, F_OFD_SETLK, &lock) == 0) return true;
    if (errno != EAGAIN && errno != EACCES) return qy_fail(error, "cannot be locked: %s", strerror(errno));
    poll(NULL, 0, CLAIM_PAUSE_MILLISECONDS);
  }
  return qy_fail(error, "another sweep or merge is writing to it");
}

// Readers ask to write too, if they may, since they must be able to undo a transaction that a crash cut
// short.
static bool open_connection(qy_database *database, const char *file, qy_error *error) {
  if (sqlite3_open_v2(file, &database->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))
    return qy_database_fail(database, error);
  sqlite3_db_config(database->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(database->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_db_config(database->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_busy_timeout(database->connection, BUSY_MILLISECONDS);
  return true;
}

qy_database *qy_database_open(const char *file, bool writer, qy_error *error) {
  qy_database *database = qy_malloc(sizeof *database);
  if (!database) return qy_out_of_memory(error), NULL;
  *database = (qy_database){.claim = -1, .owner = getpid()};
  if ((!writer || claim(database, file, error)) && open_connection(database, file, error)) return database;
  qy_database_close(database);
  return NULL;
}

void qy_database_close(qy_database *database) {
  static qy_database *inherited; // kept until the process ends, so that no leak checker takes them for lost
  if (database->owner != getpid()) {
    database->next_inherited = inherited;
    inherited = database;
    return;
  }
  for (int i = 0; i < database->statement_count; i++) sqlite3_finalize(database->statements[i]);
  sqlite3_close(database->connection);
  if (database->claim >= 0) close(database->claim);
  qy_free((void *)database->statements);
  qy_free(database);
}

bool qy_database_prepare(qy_database *database, const char *sql, qy_error *error) {
  int count = database->statement_count;
  sqlite3_stmt **grown = qy_realloc((void *)database->statements, (count + 1) * sizeof(void *));
  if (!grown) return qy_out_of_memory(error);
  database->statements = grown;
  if (sqlite3_prepare_v2(database->connection, sql, -1, &grown[count], NULL))
    return qy_database_fail(database, error);
  database->statement_count++;
  return true;
}

int qy_database_attempt(qy_database *database, const char *sql, int milliseconds) {
  sqlite3_busy_timeout(database->connection, milliseconds);
  int code = sqlite3_exec(database->connection, sql, NULL, NULL, NULL);
  sqlite3_busy_timeout(database->connection, BUSY_MILLISECONDS);
  return code;
}

bool qy_is_local_file(const char *file) {
  enum { ZFS_MAGIC = 0x2fc12fc1 };
  static const unsigned kinds[] = {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC,    F2FS_SUPER_MAGIC,
                                   ZFS_MAGIC,        TMPFS_MAGIC,     OVERLAYFS_SUPER_MAGIC};
  struct statfs system;
  if (statfs(file, &system) != 0) return false;
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if ((unsigned)system.f_type == kinds[i]) return true;
  return false;
}

bool qy_database_fail(const qy_database *database, qy_error *error) {
  int code = sqlite3_errcode(database->connection), cause = sqlite3_system_errno(database->connection);
  const char *message = sqlite3_errmsg(database->connection);
  if ((code != SQLITE_IOERR && code != SQLITE_CANTOPEN) || !cause) return qy_fail(error, "%s", message);
  return qy_fail(error, "%s (%s)", message, strerror(cause));
}
