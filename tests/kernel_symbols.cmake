# Fails if a set of kernels defines a function that is not its own, which the linker could then
# choose for code that runs on any CPU.
foreach(object IN LISTS OBJECTS)
  string(REGEX MATCH "kernels_([a-z0-9]+)\\.dir" found ${object})
  set(target ${CMAKE_MATCH_1})
  execute_process(COMMAND ${NM} --extern-only --defined-only ${object}
                  OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[TW] _Z[^\n]+" functions "${listing}")
  list(FILTER functions EXCLUDE REGEX "${target}")
  if(functions OR NOT listing MATCHES "${target}5table")
    message(FATAL_ERROR "The ${target} kernels have no table, or share: ${functions}")
  endif()
endforeach()
