add_library(glia_test_support STATIC support/files.cpp support/packing.cpp
                                     $<$<NOT:$<BOOL:${WIN32}>>:support/program.cpp>)
target_include_directories(glia_test_support SYSTEM PRIVATE ${ZLIB_INCLUDE})
target_compile_definitions(
  glia_test_support PRIVATE GLIA_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                            GLIA_BUILD_FOLDER="${PROJECT_BINARY_DIR}"
                            GLIA_EMULATOR="${CMAKE_CROSSCOMPILING_EMULATOR}")
target_link_libraries(glia_test_support PUBLIC glia_core)

# Boost.Test as a library where there is one. MinGW has none, and compiles it from its headers.
add_library(glia_test_main OBJECT support/main.cpp)
target_include_directories(glia_test_main SYSTEM PUBLIC ${BOOST_INCLUDE})
target_link_libraries(glia_test_main PUBLIC glia_test_support)
if(WIN32)
  target_link_options(glia_test_main PUBLIC -static)
else()
  find_library(BOOST_TEST_LIBRARY boost_unit_test_framework REQUIRED)
  target_compile_definitions(glia_test_main PUBLIC BOOST_TEST_DYN_LINK)
  target_link_libraries(glia_test_main PUBLIC ${BOOST_TEST_LIBRARY})
endif()

# One program per folder of tests. They are not optimised, which halves their compile time.
function(glia_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  glia_unite_folders(${folder}_tests ${sources})
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE glia_test_main ${ARGN})
  add_test(NAME ${folder} COMMAND ${folder}_tests --report_level=short)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
  if(NOT CMAKE_CROSSCOMPILING)
    set_tests_properties(${folder} PROPERTIES TIMEOUT 600)
  endif()
endfunction()

if(NOT WIN32)
  find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
endif()
glia_add_tests(core ${RAPIDCHECK_LIBRARY})
get_property(kernel_objects GLOBAL PROPERTY GLIA_KERNEL_OBJECTS)
add_test(NAME kernel_symbols COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=${kernel_objects}"
                                     -P ${CMAKE_CURRENT_SOURCE_DIR}/kernel_symbols.cmake)
if(NOT TARGET libpd)
  return()
endif()

add_library(glia_pd_host OBJECT support/pd_host.cpp support/allocations.cpp)
target_link_libraries(glia_pd_host PUBLIC glia_test_support libpd)
add_library(glia_parsers OBJECT fuzz/parsers.cpp)
target_include_directories(glia_parsers SYSTEM PRIVATE ${BOOST_INCLUDE})
target_link_libraries(glia_parsers PUBLIC glia_test_support)
glia_add_tests(pd glia_pd_host glia_parsers glia_objects)
add_dependencies(pd_tests package_folder)
# Otherwise the tests get their own copy of canvas_class, which a libpd from Pd's makefile never sets.
target_compile_options(pd_tests PRIVATE -fPIC)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# It links only under clang, where tools/stress builds it.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE glia_parsers -fsanitize=fuzzer)

add_executable(embed ../examples/embed.cpp)
target_link_libraries(embed PRIVATE glia_objects libpd)
add_test(NAME embed COMMAND embed ${GLIA_PACKAGE_FOLDER} ${PROJECT_SOURCE_DIR}/examples)

find_package(benchmark REQUIRED)
find_library(FANN_LIBRARY floatfann REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(bench ${sources})
glia_unite_folders(bench ${sources})
target_link_libraries(bench PRIVATE glia_pd_host benchmark::benchmark_main ${FANN_LIBRARY})
add_dependencies(bench package_folder)
