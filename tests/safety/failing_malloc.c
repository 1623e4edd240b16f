// Preloaded into a program, this fails each allocation in turn. At every one the process forks: the child is
// refused the memory and runs on to its end, and must exit with status 0 and hold no more blocks than the
// parent finally does. Past the first few at one call site, only every QUARRY_FAILURE_STRIDE-th is failed.
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

// glibc's own entry points.
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void real_free(void *block) __asm__("__libc_free");
void free_libc(void) __asm__("__libc_freeres");

enum { SITES = 4093, ALWAYS_FAILED = 40 };

static struct {
  bool armed, is_child;
  size_t refused_size;
  long stride, blocks, trials, faults, most_blocks, leakiest;
  long calls[SITES];
  int report[2];
} state;

static void await(pid_t child) {
  int status = 0;
  long blocks = 0;
  bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
  if (!exited || read(state.report[0], &blocks, sizeof blocks) != sizeof blocks || status != 0) {
    state.faults++;
    fprintf(stderr, "trial %ld: wait status %d\n", state.trials, status);
  }
  if (blocks > state.most_blocks) state.most_blocks = blocks, state.leakiest = state.trials;
}

static bool refuses(size_t size, const void *site) {
  // Lua collects garbage and asks again, so the same request must fail twice.
  bool again = state.refused_size == size;
  state.refused_size = 0;
  if (size == 0 || !(again || state.armed)) return false;
  if (!again) {
    long calls = state.calls[(uintptr_t)site % SITES]++;
    if (calls >= ALWAYS_FAILED && calls % state.stride != 0) return false;
    state.armed = false;
    state.trials++;
    pid_t child = fork();
    if (child != 0) {
      await(child);
      state.armed = true;
      return false;
    }
    state.is_child = true, state.refused_size = size;
    setrlimit(RLIMIT_CPU, &(struct rlimit){10, 10});
  }
  errno = ENOMEM;
  return true;
}

static void *counted(void *block) {
  state.blocks += block != NULL;
  return block;
}

EXPORTED void *malloc(size_t size) {
  return refuses(size, __builtin_return_address(0)) ? NULL : counted(real_malloc(size));
}

EXPORTED void *calloc(size_t nmemb, size_t size) {
  return refuses(nmemb * size, __builtin_return_address(0)) ? NULL : counted(real_calloc(nmemb, size));
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size) {
  return refuses(size, __builtin_return_address(0)) ? NULL : counted(real_memalign(alignment, size));
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size) {
  void *block = refuses(size, __builtin_return_address(0)) ? NULL : counted(real_memalign(alignment, size));
  if (block) *memptr = block;
  return block ? 0 : ENOMEM;
}

EXPORTED void *realloc(void *ptr, size_t size) {
  if (refuses(size, __builtin_return_address(0))) return NULL;
  if (ptr && size == 0) state.blocks--;
  return ptr ? real_realloc(ptr, size) : counted(real_realloc(NULL, size));
}

EXPORTED void free(void *ptr) {
  state.blocks -= ptr != NULL;
  real_free(ptr);
}

// These two are Lua functions, for package.loadlib.
EXPORTED int start_failing(void *lua) {
  (void)lua;
  const char *stride = getenv("QUARRY_FAILURE_STRIDE");
  state.stride = stride ? strtol(stride, NULL, 10) : 1;
  state.armed = state.stride > 0 && pipe(state.report) == 0;
  return 0;
}

EXPORTED int stop_failing(void *lua) {
  (void)lua;
  state.armed = false, state.refused_size = 0;
  return 0;
}

__attribute__((destructor)) static void finish(void) {
  free_libc();
  if (state.is_child) {
    (void)!write(state.report[1], &state.blocks, sizeof state.blocks);
    return;
  }
  long leaked = state.most_blocks > state.blocks ? state.most_blocks - state.blocks : 0;
  if (leaked) fprintf(stderr, "trial %ld: leaked\n", state.leakiest);
  fprintf(stderr, "%ld trials, %ld faults, %ld leaked\n", state.trials, state.faults, leaked);
}
