# build/glia/ is the package as users get it, and `cmake --install` copies it to where Pd looks.

configure_file(${CMAKE_CURRENT_LIST_DIR}/glia-meta.pd.in ${GLIA_PACKAGE_FOLDER}/glia-meta.pd)

# Help and abstractions lie at the top, where -path finds them.
set(copy COMMAND ${CMAKE_COMMAND} -E copy_directory)
set(copying ${copy} help ${GLIA_PACKAGE_FOLDER})
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/patches patches/*)
foreach(folder ${folders})
  string(REGEX REPLACE "^(views|sounds)$" "." destination ${folder})
  list(APPEND copying ${copy} patches/${folder} ${GLIA_PACKAGE_FOLDER}/${destination})
endforeach()
add_custom_target(
  package_folder ALL
  ${copying}
  COMMAND ${CMAKE_COMMAND} -E copy LICENSE NOTICES.md ${GLIA_PACKAGE_FOLDER}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS glia_external)

set(GLIA_PD_FOLDER "" CACHE PATH "Where to install the folder glia/, if not where Pd looks")
if(GLIA_PD_FOLDER)
  set(destination ${GLIA_PD_FOLDER})
elseif(APPLE)
  set(destination $ENV{HOME}/Library/Pd)
elseif(WIN32)
  file(TO_CMAKE_PATH "$ENV{APPDATA}/Pd" destination)
endif()
if(GLIA_PD_FOLDER OR APPLE OR WIN32)
  install(DIRECTORY ${GLIA_PACKAGE_FOLDER} DESTINATION ${destination})
else()
  # Pd searches /usr/local/lib/pd-externals, but lib/pd/extra under /usr and ~/.local. The prefix
  # is known only when installing.
  install(CODE "set(package \"${GLIA_PACKAGE_FOLDER}\")")
  install(CODE [[
    set(folder lib/pd/extra)
    if(CMAKE_INSTALL_PREFIX STREQUAL "/usr/local")
      set(folder lib/pd-externals)
    endif()
    file(INSTALL "${package}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}" MESSAGE_NEVER)
    message(STATUS "Installing: $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${folder}/glia")
  ]])
endif()
