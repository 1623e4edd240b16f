// One list of fields that hashes, saves and restores. Each kind of state has one function that passes its
// fields to an archive, and the archive's mode decides whether they are hashed, written or filled in.
//
// A failure sticks: later calls do nothing but read zeros, so a list need look at `failed` only before it
// relies on a value. What is read may come from a stranger, so the list checks every value that could
// otherwise crash or hang the program. Numbers are stored little-endian, as every supported machine has them.
#pragma once

#include "base/address_map.h"
#include "base/array.h"
#include "base/error.h"
#include "base/geometry.h"
#include "base/hash.h"

typedef enum qy_archive_mode { QY_ARCHIVE_HASH, QY_ARCHIVE_WRITE, QY_ARCHIVE_READ } qy_archive_mode;

// An object that several fields may point to. `release` also stands for its type.
typedef struct qy_archived_object {
  void *object;
  void (*release)(void *object);
} qy_archived_object;

typedef struct qy_archive {
  qy_archive_mode mode;
  bool failed;
  bool copying;            // the bytes go straight to a reader in this process, so they may hold pointers
  int nesting;             // of the spaces that are being passed, which a damaged save must not make endless
  uint64_t hash;           // so far
  QY_ARRAY(uint8_t) bytes; // written so far
  const uint8_t *next, *end;            // still to be read
  QY_ARRAY(qy_archived_object) objects; // in the order first met
  qy_address_map object_numbers;        // for a writer
  // Finds what the host program has registered under a name, such as a "solver" written in a script. It
  // gives NULL when there is none, and may itself be NULL.
  const void *(*find_registered)(void *host, const char *what, const char *name);
  void *host;
  struct qy_index_store *indexes; // for the solvers that are read to share, or NULL
  qy_error error;
} qy_archive;

static inline qy_archive qy_archive_reader(const void *bytes, size_t size) {
  return (qy_archive){.mode = QY_ARCHIVE_READ, .next = bytes, .end = (const uint8_t *)bytes + size};
}
void qy_archive_free(qy_archive *archive);

static inline bool qy_archive_reads(const qy_archive *archive) { return archive->mode == QY_ARCHIVE_READ; }
static inline bool qy_archive_hashes(const qy_archive *archive) { return archive->mode == QY_ARCHIVE_HASH; }
static inline bool qy_archive_is_sound(const qy_archive *archive) { return !archive->failed; }

// These three give false once the archive has failed. The first failure is the one that is kept.
bool qy_archive_fail(qy_archive *archive, const char *message);
bool qy_archive_reject(qy_archive *archive, const char *what);
// Rejects a value that was read, unless it is `valid`. `what` names the value, as in "an agent's radius".
static inline bool qy_archive_check(qy_archive *archive, bool valid, const char *what) {
  return !valid && qy_archive_reads(archive) ? qy_archive_reject(archive, what) : !archive->failed;
}

// The next bytes, for a writer to fill or a reader to read. NULL when that fails.
uint8_t *qy_archive_take(qy_archive *archive, size_t size);

// A run of bytes, or an array of integers.
void qy_archive_bytes(qy_archive *archive, void *bytes, size_t size);

// Any change of one value changes the hash, since each step can be undone.
static inline void qy_archive_mix(qy_archive *archive, uint64_t value) {
  archive->hash = qy_scramble(archive->hash ^ value) + QY_GOLDEN_GAMMA;
}

// An integer of 1, 2, 4 or 8 bytes.
static inline void qy_archive_word(qy_archive *archive, void *word, size_t size) {
  if (archive->mode == QY_ARCHIVE_WRITE && archive->bytes.capacity - archive->bytes.count >= size) {
    size_t count = archive->bytes.count;
    memcpy(archive->bytes.items + count, word, size);
    archive->bytes.count = count + size;
  } else if (archive->mode == QY_ARCHIVE_READ && (size_t)(archive->end - archive->next) >= size) {
    const uint8_t *next = archive->next;
    memcpy(word, next, size);
    archive->next = next + size;
  } else if (archive->mode == QY_ARCHIVE_HASH) {
    uint64_t value = 0;
    memcpy(&value, word, size);
    qy_archive_mix(archive, value);
  } else {
    qy_archive_bytes(archive, word, size);
  }
}

// For a field of a type with a fixed width, such as int32_t: size_t and long differ between machines.
#define qy_archive_integer(archive, field) qy_archive_word(archive, field, sizeof *(field))

// All NaNs hash alike, as do 0 and -0.
static inline void qy_archive_mix_number(qy_archive *archive, double value) {
  uint64_t bits = UINT64_MAX;
  value += 0.0;
  if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
  qy_archive_mix(archive, bits);
}

static inline void qy_archive_double(qy_archive *archive, double *value) {
  if (qy_archive_hashes(archive))
    qy_archive_mix_number(archive, *value);
  else
    qy_archive_word(archive, value, sizeof *value);
}

static inline void qy_archive_float(qy_archive *archive, float *value) {
  if (qy_archive_hashes(archive))
    qy_archive_mix_number(archive, *value);
  else
    qy_archive_word(archive, value, sizeof *value);
}

static inline void qy_archive_bool(qy_archive *archive, bool *value) {
  uint8_t byte = !qy_archive_reads(archive) && *value;
  qy_archive_integer(archive, &byte);
  if (qy_archive_reads(archive)) *value = qy_archive_check(archive, byte <= 1, "a flag") && byte;
}

static inline void qy_archive_vec(qy_archive *archive, qy_vec *vector) {
  qy_archive_double(archive, &vector->x);
  qy_archive_double(archive, &vector->y);
}

static inline void qy_archive_point(qy_archive *archive, qy_point *point) {
  qy_archive_double(archive, &point->x);
  qy_archive_double(archive, &point->y);
  qy_archive_double(archive, &point->z);
}

// These reject a value that is read, unless it lies from `least` to `most`, or is finite.
static inline bool qy_archive_number(qy_archive *archive, double *value, double least, double most,
                                     const char *what) {
  qy_archive_double(archive, value);
  if (!qy_archive_reads(archive) || (*value >= least && *value <= most)) return !archive->failed;
  *value = qy_clamp(0, least, most);
  return qy_archive_reject(archive, what);
}
bool qy_archive_finite(qy_archive *archive, double *value, const char *what);
bool qy_archive_wide_range(qy_archive *archive, int64_t *value, int64_t least, int64_t most,
                           const char *what);
// For an integer or an enum of any type, whose range fits in 32 bits. A rejected value becomes `least`.
#define qy_archive_range(archive, field, least, most, what)                                                  \
  (*(field) = /* NOLINT(bugprone-narrowing-conversions) */ qy_archive_narrow(archive, (int64_t) * (field),   \
                                                                             least, most, what),             \
   qy_archive_is_sound(archive))
int64_t qy_archive_narrow(qy_archive *archive, int64_t value, int64_t least, int64_t most, const char *what);

// A short name that the caller keeps. Reading gives `buffer`, filled; otherwise it gives `name`.
enum { QY_ARCHIVE_NAME_SIZE = 256 };
const char *qy_archive_name(qy_archive *archive, const char *name, char buffer[QY_ARCHIVE_NAME_SIZE]);

// Passes a pointer to an object that is stored once, however often it is met. It gives true when the object
// is new: pass its fields, then call qy_archive_add_object. Otherwise `*object` is NULL or was met before.
bool qy_archive_object(qy_archive *archive, void **object, void (*release)(void *object));
// A reader takes over one reference to the object, even on failure, and releases it when it is freed.
bool qy_archive_add_object(qy_archive *archive, void *object, void (*release)(void *object));

// A string from qy_malloc, or NULL.
void qy_archive_text(qy_archive *archive, char **text);

// How many items follow, each of at least `least_bytes`. A count that the rest of the input could not hold is
// rejected, so that no reader allocates much more than it was given.
static inline size_t qy_archive_count(qy_archive *archive, size_t count, size_t least_bytes) {
  uint32_t stored = (uint32_t)count;
  qy_archive_integer(archive, &stored);
  if (!qy_archive_reads(archive)) return count;
  bool fits = (uint64_t)stored * least_bytes <= (uint64_t)(archive->end - archive->next);
  return qy_archive_check(archive, fits, "the length of a list") ? stored : 0;
}

// The count of a QY_ARRAY, whose items the caller passes next. Reading fills an empty array with zeroed
// items.
#define qy_archive_array(archive, array, least_bytes)                                                        \
  ((array)->items = qy_archive_items(archive, (array)->items, &(array)->count, &(array)->capacity,           \
                                     QY_ITEM_SIZE(array), least_bytes))
void *qy_archive_items(qy_archive *archive, void *items, size_t *count, size_t *capacity, size_t item_size,
                       size_t least_bytes);
