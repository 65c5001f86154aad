// Chooses, once, the kernels that suit this CPU.
#include "core/math/kernels.h"

#include <cstdlib>

namespace glia {

#if defined(__x86_64__)
namespace sse2 {
extern const Kernels table;
}
namespace avx2 {
extern const Kernels table;
}
namespace avx512 {
extern const Kernels table;
}

std::span<const Kernels* const> availableKernels() {
  static constexpr const Kernels* all[] = {&sse2::table, &avx2::table, &avx512::table};
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return {all, 1};
  const bool wide = __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512bw");
  return {all, wide ? 3U : 2U};
}
#else
namespace neon {
extern const Kernels table;
}

std::span<const Kernels* const> availableKernels() {
  static constexpr const Kernels* all[] = {&neon::table};
  return all;
}
#endif

const Kernels& kernels() {
  static const Kernels* const chosen = [] {
    const char* wanted = std::getenv("GLIA_KERNELS");
    for (const Kernels* set : availableKernels()) {
      if (wanted && std::string_view(wanted) == set->name) return set;
    }
    return availableKernels().back();
  }();
  return *chosen;
}

}  // namespace glia
