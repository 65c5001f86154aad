find_package(Threads REQUIRED)
find_path(FMT_INCLUDE fmt/core.h REQUIRED)
find_path(EIGEN_INCLUDE Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
find_path(JSON_INCLUDE nlohmann/json.hpp REQUIRED)
find_path(XSIMD_INCLUDE xsimd/xsimd.hpp REQUIRED)
find_path(QUEUE_INCLUDE readerwriterqueue/readerwriterqueue.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE fast_float/fast_float.h REQUIRED)
find_path(STB_INCLUDE stb/stb_image.h REQUIRED)
find_path(BOOST_INCLUDE boost/spirit/home/x3.hpp REQUIRED)
find_path(ZLIB_INCLUDE zlib.h REQUIRED)
# Static, so that the external needs nothing but the C and C++ runtimes.
find_library(ZLIB_ARCHIVE NAMES libz.a z REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/math/simd/")
add_library(glia_core STATIC ${sources})
glia_unite_folders(glia_core ${sources})
set_source_files_properties(text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(glia_core PRIVATE EIGEN_MPL2_ONLY)
target_include_directories(
  glia_core SYSTEM
  PUBLIC ${FMT_INCLUDE}
  PRIVATE ${EIGEN_INCLUDE} ${JSON_INCLUDE} ${QUEUE_INCLUDE} ${FAST_FLOAT_INCLUDE} ${STB_INCLUDE}
          ${BOOST_INCLUDE} ${ZLIB_INCLUDE})
target_link_libraries(
  glia_core
  PUBLIC Threads::Threads
  PRIVATE ${ZLIB_ARCHIVE})

# The kernels are compiled once for each instruction set. Renaming xsimd's namespace, and always
# optimising, keeps each copy from sharing a function with another.
function(glia_add_kernels target)
  add_library(kernels_${target} OBJECT math/simd/target.cpp)
  target_include_directories(kernels_${target} SYSTEM PRIVATE ${XSIMD_INCLUDE})
  target_compile_definitions(kernels_${target} PRIVATE GLIA_TARGET=${target} xsimd=xsimd_${target})
  target_compile_options(kernels_${target} PRIVATE -O2 -fno-lto ${ARGN} ${GLIA_KERNEL_FLAGS})
  target_sources(glia_core PRIVATE $<TARGET_OBJECTS:kernels_${target}>)
  set_property(GLOBAL APPEND PROPERTY GLIA_KERNEL_OBJECTS $<TARGET_OBJECTS:kernels_${target}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  # MinGW does not align the stack for wide vectors.
  set(wide -mfma $<$<BOOL:${MINGW}>:-Wa,-muse-unaligned-vector-move>)
  glia_add_kernels(sse2 -msse2)
  glia_add_kernels(avx2 -mavx2 ${wide})
  glia_add_kernels(avx512 -mavx512f -mavx512cd -mavx512dq -mavx512bw ${wide})
  # g++ 12 warns, wrongly, inside its own AVX-512 header.
  target_compile_options(
    kernels_avx512 PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized;-Wno-maybe-uninitialized>")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  glia_add_kernels(neon)
else()
  message(FATAL_ERROR "Glia needs x86-64 or 64-bit ARM, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()
