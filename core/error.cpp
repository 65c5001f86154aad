// Compiles fmt once, here, so that nothing links its shared library and other files stay quick
// to build. Only <fmt/core.h> may be included elsewhere.
#include "core/error.h"

#include <fmt/format-inl.h>
