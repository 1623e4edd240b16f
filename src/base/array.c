#include "base/array.h"

#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "base/table.h"

// On small pages, a loop over a large array spends much of its time in looking up the pages.
enum { LARGE = QY_HUGE_PAGE };

static void *move_to_bulk(void *block, size_t size, size_t new_size) {
  void *bulk = qy_new_bulk(new_size);
  if (!bulk || !block) return bulk;
  memcpy(bulk, block, size);
  qy_free(block);
  return bulk;
}

void *qy_grow_to(void *items, size_t *capacity, size_t wanted, size_t item_size) {
  if (wanted > SIZE_MAX / 2 / item_size) return items;
  void *grown = wanted * item_size < LARGE ? qy_realloc(items, wanted * item_size)
                                           : move_to_bulk(items, *capacity * item_size, wanted * item_size);
  if (!grown) return items;
  *capacity = wanted;
  return grown;
}

void *qy_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
  size_t doubled = *capacity < 4 ? 8 : *capacity * 2;
  return qy_grow_to(items, capacity, doubled < needed ? needed : doubled, item_size);
}

void *qy_duplicate(const void *block, size_t size) {
  void *copy = qy_malloc(size ? size : 1);
  return copy && size ? memcpy(copy, block, size) : copy;
}
