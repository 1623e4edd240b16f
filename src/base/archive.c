#include "base/archive.h"

#include <float.h>

#include "base/memory.h"

void qy_archive_free(qy_archive *archive) {
  qy_free(archive->bytes.items);
  for (size_t i = 0; qy_archive_reads(archive) && i < archive->objects.count; i++)
    archive->objects.items[i].release(archive->objects.items[i].object);
  qy_free(archive->objects.items);
  qy_free(archive->object_numbers.slots);
}

bool qy_archive_fail(qy_archive *archive, const char *message) {
  if (!archive->failed) qy_error_set(&archive->error, "%s", message);
  archive->failed = true;
  archive->next = archive->end;
  return false;
}

bool qy_archive_reject(qy_archive *archive, const char *what) {
  qy_error error;
  qy_error_set(&error, "the save is damaged: %s is not valid", what);
  return qy_archive_fail(archive, error.message);
}

// Each step can be undone, so a change of any one word changes the lane.
static inline uint64_t stir(uint64_t lane, const uint8_t *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  lane += word * QY_GOLDEN_GAMMA;
  return (lane << 31 | lane >> 33) * 0xBF58476D1CE4E5B9U;
}

// Four lanes keep the processor's multipliers busy on a large array.
static uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, size_t size) {
  uint8_t last[32] = {0};
  uint64_t a = 1, b = 2, c = 3, d = 4;
  size_t whole = size - size % sizeof last;
  memcpy(last, bytes + whole, size - whole);
  for (size_t at = 0; at < size; at += sizeof last) {
    const uint8_t *words = at < whole ? bytes + at : last;
    a = stir(a, words), b = stir(b, words + 8), c = stir(c, words + 16), d = stir(d, words + 24);
  }
  return qy_hash(qy_hash(qy_hash(qy_hash(qy_hash(hash, size), a), b), c), d);
}

uint8_t *qy_archive_take(qy_archive *archive, size_t size) {
  if (qy_archive_reads(archive)) {
    if ((size_t)(archive->end - archive->next) < size)
      return qy_archive_fail(archive, "the save is damaged: it ends too soon"), NULL;
    archive->next += size;
    return (uint8_t *)archive->next - size;
  }
  if (!qy_reserve(&archive->bytes, archive->bytes.count + size))
    return qy_archive_fail(archive, "out of memory"), NULL;
  archive->bytes.count += size;
  return archive->bytes.items + archive->bytes.count - size;
}

void qy_archive_bytes(qy_archive *archive, void *bytes, size_t size) {
  if (size == 0) return;
  if (qy_archive_hashes(archive)) {
    archive->hash = hash_bytes(archive->hash, bytes, size);
    return;
  }
  uint8_t *stored = qy_archive_take(archive, size);
  if (!qy_archive_reads(archive) && stored) memcpy(stored, bytes, size);
  if (qy_archive_reads(archive)) stored ? memcpy(bytes, stored, size) : memset(bytes, 0, size);
}

bool qy_archive_finite(qy_archive *archive, double *value, const char *what) {
  return qy_archive_number(archive, value, -DBL_MAX, DBL_MAX, what);
}

bool qy_archive_wide_range(qy_archive *archive, int64_t *value, int64_t least, int64_t most,
                           const char *what) {
  qy_archive_integer(archive, value);
  if (!qy_archive_reads(archive) || (*value >= least && *value <= most)) return !archive->failed;
  *value = least;
  return qy_archive_reject(archive, what);
}

int64_t qy_archive_narrow(qy_archive *archive, int64_t value, int64_t least, int64_t most, const char *what) {
  if (qy_archive_hashes(archive)) return qy_archive_integer(archive, &value), value;
  uint32_t stored = (uint32_t)value;
  qy_archive_integer(archive, &stored);
  if (!qy_archive_reads(archive)) return value;
  value = least < 0 ? (int64_t)(int32_t)stored : (int64_t)stored;
  return qy_archive_check(archive, value >= least && value <= most, what) ? value : least;
}

const char *qy_archive_name(qy_archive *archive, const char *name, char buffer[QY_ARCHIVE_NAME_SIZE]) {
  bool reads = qy_archive_reads(archive);
  size_t whole_length = reads ? 0 : strlen(name);
  if (whole_length >= QY_ARCHIVE_NAME_SIZE) qy_archive_fail(archive, "a name is longer than 255 bytes");
  uint8_t length = (uint8_t)whole_length;
  qy_archive_integer(archive, &length);
  qy_archive_bytes(archive, reads ? buffer : (char *)name, length);
  if (reads) buffer[length] = 0;
  return reads ? buffer : name;
}

// An object is stored as one of these, or as FIRST_NUMBER plus its place among those already met.
enum { NO_OBJECT, NEW_OBJECT, FIRST_NUMBER };

static uint32_t number_of(const qy_archive *archive, const void *object) {
  if (!object) return NO_OBJECT;
  size_t number = qy_address_number(&archive->object_numbers, object);
  return number ? (uint32_t)number : NEW_OBJECT;
}

bool qy_archive_object(qy_archive *archive, void **object, void (*release)(void *object)) {
  uint32_t number = qy_archive_reads(archive) ? NO_OBJECT : number_of(archive, *object);
  qy_archive_integer(archive, &number);
  if (qy_archive_reads(archive)) {
    size_t place = number - FIRST_NUMBER;
    bool known =
        number >= FIRST_NUMBER &&
        qy_archive_check(archive,
                         place < archive->objects.count && archive->objects.items[place].release == release,
                         "a reference");
    *object = known ? archive->objects.items[place].object : NULL;
  }
  return number == NEW_OBJECT && !archive->failed;
}

bool qy_archive_add_object(qy_archive *archive, void *object, void (*release)(void *object)) {
  bool reads = qy_archive_reads(archive),
       added = qy_push(&archive->objects, (qy_archived_object){object, release});
  if (reads && !added) release(object);
  if (added && !reads)
    added = qy_address_add(&archive->object_numbers, object, FIRST_NUMBER + archive->objects.count - 1);
  return added || qy_archive_fail(archive, "out of memory");
}

// The stored size counts the final zero, so that 0 can stand for NULL.
void qy_archive_text(qy_archive *archive, char **text) {
  bool reads = qy_archive_reads(archive);
  size_t size = qy_archive_count(archive, !reads && *text ? strlen(*text) + 1 : 0, 1);
  if (reads) *text = size ? qy_malloc(size) : NULL;
  if (size && !*text) qy_archive_fail(archive, "out of memory");
  if (!size || !*text) return;
  qy_archive_bytes(archive, *text, size);
  if (reads && !qy_archive_check(archive, (*text)[size - 1] == 0, "a name")) (*text)[size - 1] = 0;
}

void *qy_archive_items(qy_archive *archive, void *items, size_t *count, size_t *capacity, size_t item_size,
                       size_t least_bytes) {
  size_t stored = qy_archive_count(archive, *count, least_bytes);
  if (!qy_archive_reads(archive)) return items;
  if (stored == 0) return *count = 0, items;
  if (stored > *capacity) items = qy_grow_to(items, capacity, stored, item_size);
  *count = stored <= *capacity ? stored : 0;
  if (*count < stored) qy_archive_fail(archive, "out of memory");
  return *count ? memset(items, 0, *count * item_size) : items;
}
