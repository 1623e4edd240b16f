// Growing arrays. A zeroed array is empty and valid; its owner frees `items`.
#pragma once

#include "base/system.h"

#define QY_ARRAY(type)                                                                                       \
  struct {                                                                                                   \
    type *items; /* NOLINT(bugprone-macro-parentheses) */                                                    \
    size_t count, capacity;                                                                                  \
  }

#define QY_ITEM_SIZE(array) sizeof(*(array)->items) // NOLINT(bugprone-sizeof-expression): of pointers too
#define QY_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

// Gives the block, moved if need be, with room for `needed` items. Out of memory, it changes nothing.
void *qy_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
// The same, but with no room to spare.
void *qy_grow_to(void *items, size_t *capacity, size_t wanted, size_t item_size);

// These two give false when memory runs out, and leave the array as it was.
#define qy_reserve(array, needed)                                                                            \
  ((needed) <= (array)->capacity ||                                                                          \
   ((array)->items = qy_grow((array)->items, &(array)->capacity, (needed), QY_ITEM_SIZE(array)),             \
    (array)->items && (needed) <= (array)->capacity))

// Makes an empty array a copy of another. False when memory runs out.
#define qy_copy_array(array, original)                                                                       \
  ((array)->items = qy_duplicate((original)->items, (original)->count * QY_ITEM_SIZE(array)),                \
   (array)->count = (array)->capacity = (array)->items ? (original)->count : 0, (array)->items != NULL)

// A copy of a block, from qy_malloc, even of an empty one. NULL when memory runs out.
void *qy_duplicate(const void *block, size_t size);

#define qy_push(array, ...)                                                                                  \
  (qy_reserve(array, (array)->count + 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))
