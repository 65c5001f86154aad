// Counts one thread's allocations. It intercepts malloc, since Pd and Eigen bypass `new`.
#pragma once

#include <cstddef>

namespace glia::test {

struct Allocations {
  int calls = 0;
  size_t bytes = 0;
};

// Null while nothing is counted.
extern thread_local Allocations* allocationCount;

}  // namespace glia::test
