// Counts one thread's allocations, in front of glibc's allocator.
#include "tests/support/allocations.h"

#include <cstddef>

thread_local glia::test::Allocations* glia::test::allocationCount = nullptr;

// The sanitizers bring an allocator of their own.
#ifndef GLIA_SANITIZED
namespace {

void* counted(size_t bytes, void* memory) {
  if (auto* count = glia::test::allocationCount) *count = {count->calls + 1, count->bytes + bytes};
  return memory;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the C library's names
#pragma GCC visibility push(default)
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);

void* malloc(size_t size) { return counted(size, __libc_malloc(size)); }
void* calloc(size_t count, size_t size) {
  return counted(count * size, __libc_calloc(count, size));
}
void* realloc(void* memory, size_t size) { return counted(size, __libc_realloc(memory, size)); }
void* aligned_alloc(size_t alignment, size_t size) {
  return counted(size, __libc_memalign(alignment, size));
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
#endif
