// Flushes denormal numbers to zero for a scope. Decaying states and optimiser moments reach them,
// and some CPUs take a hundred times longer over each. Pd flushes already; libpd does not.
#pragma once

#include <cstdint>

namespace glia {

class FlushDenormals {
 public:
  FlushDenormals() : before_(mode()) {
    if ((before_ & flush) != flush) setMode(before_ | flush);
  }
  ~FlushDenormals() {
    if ((before_ & flush) != flush) setMode(before_);
  }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
#if defined(__SSE2__)
  static constexpr uint64_t flush = 0x8040;  // MXCSR: flush to zero, denormals are zero
  static uint64_t mode() { return __builtin_ia32_stmxcsr(); }
  static void setMode(uint64_t bits) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
  static constexpr uint64_t flush = 1 << 24;  // FPCR.FZ
  static uint64_t mode() {
    uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void setMode(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
  static constexpr uint64_t flush = 0;
  static uint64_t mode() { return 0; }
  static void setMode(uint64_t) {}
#endif

  uint64_t before_;
};

}  // namespace glia
