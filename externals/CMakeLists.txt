set(GLIA_FLOAT_SIZE 32 CACHE STRING "The size of Pd's floats: 32, or 64 for pd64")
find_path(PD_INCLUDE m_imp.h PATH_SUFFIXES pd REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
add_library(glia_binding OBJECT ${sources})
glia_unite_folders(glia_binding ${sources})
target_compile_definitions(glia_binding PRIVATE PD_FLOATSIZE=${GLIA_FLOAT_SIZE})
target_include_directories(glia_binding SYSTEM PRIVATE ${PD_INCLUDE})
target_link_libraries(glia_binding PRIVATE glia_core)

# A libpd application can link this and call glia_setup().
file(GLOB_RECURSE sources CONFIGURE_DEPENDS objects/*.cpp)
add_library(glia_objects STATIC ${sources} $<TARGET_OBJECTS:glia_binding>)
glia_unite_folders(glia_objects ${sources})
target_link_libraries(glia_objects PUBLIC glia_core)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(glia_external MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(glia_external PRIVATE glia_objects)
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
string(TOLOWER ${CMAKE_SYSTEM_PROCESSOR} cpu)
string(REPLACE x86_64 amd64 cpu ${cpu})
string(REPLACE aarch64 arm64 cpu ${cpu})
set_target_properties(
  glia_external
  PROPERTIES PREFIX ""
             OUTPUT_NAME glia.${system}-${cpu}-${GLIA_FLOAT_SIZE}
             LIBRARY_OUTPUT_DIRECTORY ${GLIA_PACKAGE_FOLDER})

# Pd loads with RTLD_GLOBAL, so nothing but glia_setup may be seen.
if(WIN32)
  find_library(PD_IMPORT_LIBRARY pd PATH_SUFFIXES bin REQUIRED)
  target_link_libraries(glia_external PRIVATE ${PD_IMPORT_LIBRARY})
  target_link_options(glia_external PRIVATE -static LINKER:--undefined=glia_setup)
elseif(APPLE)
  target_link_options(glia_external PRIVATE LINKER:-undefined,dynamic_lookup LINKER:-u,_glia_setup
                      LINKER:-exported_symbol,_glia_setup)
else()
  target_link_options(glia_external PRIVATE LINKER:--undefined=glia_setup
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
