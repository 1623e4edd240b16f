#include "base/address_map.h"

#include "base/memory.h"

static bool grow(qy_address_map *map) {
  qy_address_map grown = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 32};
  if (!(grown.slots = qy_calloc(grown.capacity, sizeof *grown.slots))) return false;
  for (size_t i = 0; i < map->capacity; i++)
    if (map->slots[i].address) *qy_address_slot_for(&grown, map->slots[i].address) = map->slots[i];
  qy_free(map->slots);
  *map = grown;
  return true;
}

bool qy_address_add(qy_address_map *map, const void *address, size_t number) {
  if (3 * map->count >= 2 * map->capacity && !grow(map)) return false;
  *qy_address_slot_for(map, address) = (qy_address_slot){address, number};
  map->count++;
  return true;
}
