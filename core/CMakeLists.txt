find_package(Threads REQUIRED)
find_path(FMT_INCLUDE fmt/core.h REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_path(XSIMD_INCLUDE xsimd/xsimd.hpp REQUIRED)
find_path(QUEUE_INCLUDE readerwriterqueue/readerwriterqueue.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)
find_path(STB_INCLUDE stb/stb_image.h REQUIRED)
find_path(ZLIB_INCLUDE zlib.h REQUIRED)
# Static, so that the external needs nothing but the C and C++ runtimes.
find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(glia_core STATIC ${sources})
target_compile_definitions(glia_core PRIVATE EIGEN_MPL2_ONLY)
target_include_directories(
  glia_core SYSTEM
  PUBLIC ${FMT_INCLUDE}
  PRIVATE ${XSIMD_INCLUDE} ${QUEUE_INCLUDE} ${FAST_FLOAT_INCLUDE} ${STB_INCLUDE} ${ZLIB_INCLUDE})
target_link_libraries(
  glia_core
  PUBLIC Threads::Threads
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json ${ZLIB_ARCHIVE})
