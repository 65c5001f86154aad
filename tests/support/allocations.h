// Counts one thread's allocations. It intercepts malloc, since Pd and Eigen bypass `new`.
#pragma once

namespace glia::test {

// Null while nothing is counted.
extern thread_local int* allocationCount;

}  // namespace glia::test
