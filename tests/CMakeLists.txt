find_package(Boost REQUIRED COMPONENTS unit_test_framework)
find_package(rapidcheck REQUIRED)

add_library(glia_test_support STATIC support/files.cpp support/program.cpp)
target_compile_definitions(
  glia_test_support PRIVATE GLIA_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                            GLIA_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(glia_test_support PUBLIC glia_core)

add_library(glia_pd_host OBJECT support/pd_host.cpp support/allocations.cpp)
target_link_libraries(glia_pd_host PUBLIC glia_test_support libpd)

# One program per folder of tests. They are not optimised, which halves their compile time.
function(glia_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests support/main.cpp ${sources})
  target_compile_options(${folder}_tests PRIVATE -O0)
  target_link_libraries(${folder}_tests PRIVATE glia_test_support Boost::unit_test_framework
                                                rapidcheck ${ARGN})
  add_test(NAME ${folder} COMMAND ${folder}_tests --report_level=short)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 600)
endfunction()

glia_add_tests(core)
glia_add_tests(pd glia_pd_host glia_objects)
add_dependencies(pd_tests package_folder)

find_package(benchmark REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
if(sources)
  add_executable(bench ${sources})
  target_link_libraries(bench PRIVATE glia_pd_host benchmark::benchmark_main)
  add_dependencies(bench package_folder)
endif()
