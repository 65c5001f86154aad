# Cross-compiles for Windows. tools/package sets CMAKE_FIND_ROOT_PATH.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_INCLUDE_PATH /include)
set(CMAKE_LIBRARY_PATH /lib)
# Unoptimised tests have more sections than an ordinary object file holds.
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
