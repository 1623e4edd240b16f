// Hashing, saving, restoring and cloning a world, which are all one walk over its state. Any of them may be
// done from a callback in the middle of a tick; the copy then finishes that tick when it is first stepped.
// docs/saving.md describes the format.
#pragma once

#include "sim/rules/named.h"
#include "sim/rules/rules.h"

enum { QY_SAVE_FORMAT = 1 };

// It covers all that decides the future, but for the game's own code, timers and values. It is 0 only when
// memory runs out.
uint64_t qy_world_hash(qy_world *world);

// A zeroed struct is valid.
typedef struct qy_save_options {
  qy_named named;
  // Lists the game's own values, after the agents. It may jump. Not for clones. If it is NULL, the
  // values in a save are passed over.
  void (*archive_values)(qy_archive *archive, qy_world *world, void *context);
  void *context;

  // For the new world.
  qy_host host;
  int threads; // 0 for one
} qy_save_options;

// Gives bytes from qy_malloc, or NULL. `options` may be NULL, here and below.
void *qy_world_save(qy_world *world, const qy_save_options *options, size_t *size, qy_error *error);
qy_world *qy_world_restore(const void *bytes, size_t size, const qy_save_options *options, qy_error *error);
// The clone has its own space, shares brains, and has no timers or handlers.
qy_world *qy_world_clone(qy_world *world, const qy_save_options *options, qy_error *error);

// What those are made of, for a caller that keeps the archive. A writer must start empty. Reading fills a
// NULL pointer with a world that the caller owns even after a failure, when it is fit only to be freed.
bool qy_world_archive(qy_archive *archive, qy_world **world, const qy_save_options *options);

// Mends the length and the checksum of a save whose bytes have been changed, as a fuzzer does.
void qy_save_seal(uint8_t *bytes, size_t size);
