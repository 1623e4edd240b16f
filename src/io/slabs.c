#include "io/slabs.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// A slab is aligned, so that a block's address gives its slab. It stops short of the next boundary, which
// leaves room for malloc's own header and lets slabs lie end to end.
enum { ALIGNMENT = 1 << 15, SLAB_BYTES = ALIGNMENT - 16, GRAIN = 16 };

#ifdef __SANITIZE_ADDRESS__
enum { LARGEST = 0 }; // the sanitizer must see each block
#else
enum { LARGEST = GRAIN * QY_SLAB_CLASSES };
#endif

typedef struct qy_slab {
  struct qy_slab *next, *previous;
  void *freed;  // a list of blocks, each of which begins with the address of the next
  char *unused; // the first block that has never been given out
  size_t used, capacity;
  _Alignas(GRAIN) char blocks[];
} qy_slab;

static size_t class_of(size_t size) { return (size - 1) / GRAIN; }

static void enlist(qy_slab **list, qy_slab *slab) {
  slab->previous = NULL, slab->next = *list;
  if (*list) (*list)->previous = slab;
  *list = slab;
}

static void delist(qy_slab **list, const qy_slab *slab) {
  *(slab->previous ? &slab->previous->next : list) = slab->next;
  if (slab->next) slab->next->previous = slab->previous;
}

static void add_slab(qy_slab **list, size_t block_size) {
  void *memory;
  if (posix_memalign(&memory, ALIGNMENT, SLAB_BYTES)) return;
  qy_slab *slab = memory;
  *slab = (qy_slab){.unused = slab->blocks, .capacity = (SLAB_BYTES - sizeof *slab) / block_size};
  enlist(list, slab);
}

static void *take(qy_slabs *self, size_t size) {
  if (size > LARGEST) return qy_malloc(size);
  size_t block_size = (class_of(size) + 1) * GRAIN;
  qy_slab **list = &self->with_room[class_of(size)];
  if (!*list) add_slab(list, block_size);
  qy_slab *slab = *list;
  if (!slab) return NULL;
  void *block = slab->freed;
  if (block)
    memcpy(&slab->freed, block, sizeof slab->freed);
  else
    block = slab->unused, slab->unused += block_size;
  if (++slab->used == slab->capacity) delist(list, slab);
  return block;
}

// An empty slab goes back to libc, unless it is the only one of its size with room.
static void give_back(qy_slabs *self, void *block, size_t size) {
  if (size > LARGEST) {
    qy_free(block);
    return;
  }
  qy_slab *slab = (qy_slab *)((char *)block - (uintptr_t)block % ALIGNMENT);
  qy_slab **list = &self->with_room[class_of(size)];
  memcpy(block, &slab->freed, sizeof slab->freed);
  slab->freed = block;
  if (slab->used-- == slab->capacity) enlist(list, slab);
  if (slab->used == 0 && (slab->next || slab->previous)) delist(list, slab), qy_free(slab);
}

void *qy_slabs_resize(void *slabs, void *block, size_t old_size, size_t size) {
  if (!block) return size ? take(slabs, size) : NULL;
  if (size > LARGEST && old_size > LARGEST) return qy_realloc(block, size);
  if (size && class_of(size) == class_of(old_size)) return block;
  void *moved = size ? take(slabs, size) : NULL;
  if (moved) memcpy(moved, block, size < old_size ? size : old_size);
  if (moved || !size) give_back(slabs, block, old_size);
  return moved;
}

void qy_slabs_free(qy_slabs *slabs) {
  for (int size = 0; size < QY_SLAB_CLASSES; size++) qy_free(slabs->with_room[size]);
}
