// A hash table from addresses to numbers. A zeroed one is empty and valid; its owner frees `slots`.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/hash.h"

typedef struct qy_address_slot {
  const void *address;
  size_t number;
} qy_address_slot;

typedef struct qy_address_map {
  qy_address_slot *slots;
  size_t count, capacity; // which is 0 or a power of two
} qy_address_map;

// The slot that holds an address, or else the empty one where it belongs. The map must have slots.
static inline qy_address_slot *qy_address_slot_for(const qy_address_map *map, const void *address) {
  size_t mask = map->capacity - 1, at = qy_scramble((uintptr_t)address) & mask;
  while (map->slots[at].address && map->slots[at].address != address) at = (at + 1) & mask;
  return &map->slots[at];
}

// 0 for an address that has not been added.
static inline size_t qy_address_number(const qy_address_map *map, const void *address) {
  return map->count ? qy_address_slot_for(map, address)->number : 0;
}

// The address must be new, and not NULL. False when memory runs out.
bool qy_address_add(qy_address_map *map, const void *address, size_t number);
