// An allocator for very many small blocks whose owner knows their sizes, as Lua does. Blocks of one size lie
// side by side in slabs, and not among the engine's blocks, so Lua's collector walks through memory mostly in
// order. It is for one thread. A zeroed one is ready to use.
#pragma once

#include <stddef.h>

enum { QY_SLAB_CLASSES = 16 };

typedef struct qy_slabs {
  struct qy_slab *with_room[QY_SLAB_CLASSES]; // for each size of block, a list of the slabs that are not full
} qy_slabs;

// A lua_Alloc: it behaves as realloc does, and frees the block when `size` is 0.
void *qy_slabs_resize(void *slabs, void *block, size_t old_size, size_t size);
// Call it once all the blocks have been freed.
void qy_slabs_free(qy_slabs *slabs);
