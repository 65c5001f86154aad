cmake_minimum_required(VERSION 3.20)
project(glia VERSION 0.2.0 DESCRIPTION "Neural networks for Pure Data" LANGUAGES CXX)

option(GLIA_TESTS "Build the tests and benchmarks" OFF)
option(GLIA_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The kernels are unrolled by hand, so -O3 buys nothing but compile time.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -fno-math-errno $<$<BOOL:${GLIA_WERROR}>:-Werror>)
# It takes every file of a unity build for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
include_directories(${PROJECT_SOURCE_DIR})

# With CMAKE_UNITY_BUILD, each folder is compiled and linted as one file, in a third of the time.
# So a name that is local to a file must not recur in its folder.
function(glia_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    get_filename_component(folder ${source} DIRECTORY)
    get_filename_component(folder ${folder} NAME)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

set(GLIA_PACKAGE_FOLDER ${PROJECT_BINARY_DIR}/glia)

add_subdirectory(core)
add_subdirectory(externals)
include(cmake/package.cmake)

# The library itself needs no libpd. The program, the example and the tests in Pd do.
find_library(LIBPD_LIBRARY pd)
if(LIBPD_LIBRARY AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_library(libpd INTERFACE)
  target_include_directories(libpd SYSTEM INTERFACE ${PD_INCLUDE})
  target_link_libraries(libpd INTERFACE ${LIBPD_LIBRARY})
  add_subdirectory(tools)
endif()

if(GLIA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
