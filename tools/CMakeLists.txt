find_library(LIBPD_LIBRARY pd REQUIRED)
add_library(libpd INTERFACE)
target_include_directories(libpd SYSTEM INTERFACE ${PD_INCLUDE})
target_link_libraries(libpd INTERFACE ${LIBPD_LIBRARY})

add_executable(glia_reference reference/main.cpp)
target_link_libraries(glia_reference PRIVATE glia_objects libpd)

# build/glia/ is the package as users get it. Abstractions lie at its top, where -path finds them.
set(patches ${PROJECT_SOURCE_DIR}/patches)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${patches} ${patches}/*)
set(copying)
foreach(folder ${folders})
  string(REGEX REPLACE "^(views|sounds)$" "." destination ${folder})
  list(APPEND copying COMMAND ${CMAKE_COMMAND} -E copy_directory ${patches}/${folder}
       ${GLIA_PACKAGE_FOLDER}/${destination})
endforeach()
add_custom_target(
  package_folder ALL
  COMMAND glia_reference help ${PROJECT_SOURCE_DIR}/help ${GLIA_PACKAGE_FOLDER} ${copying}
  DEPENDS glia_external)

find_path(CLI11_INCLUDE CLI/CLI.hpp REQUIRED)
find_library(SNDFILE_LIBRARY sndfile REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(glia ${sources})
target_compile_definitions(glia PRIVATE GLIA_VERSION="${PROJECT_VERSION}"
                                        GLIA_INSTALL_FOLDER="lib/pd/extra/glia")
target_include_directories(glia SYSTEM PRIVATE ${CLI11_INCLUDE})
target_link_libraries(glia PRIVATE glia_core libpd ${SNDFILE_LIBRARY})
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
