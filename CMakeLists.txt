cmake_minimum_required(VERSION 4.4)
project(hashcut VERSION 0.2.0 DESCRIPTION "Exact answers about huge files, inside a hard memory budget" LANGUAGES CXX)

set(least_version_GNU 16)
set(least_version_Clang 22)
if(CMAKE_CROSSCOMPILING)
  set(least_version_GNU 14)  # Debian 13's; no later cross-compiler is packaged with libraries
endif()
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${least_version_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "hashcut needs GCC 16 or Clang 22. tools/run can take a compiler from conda-forge; see docs/install.md.")
endif()

option(HASHCUT_PROGRAM "Build the hashcut program" ${PROJECT_IS_TOP_LEVEL})
option(HASHCUT_TESTS "Build the tests" OFF)
option(HASHCUT_BENCHMARKS "Build the micro-benchmarks" OFF)
set(HASHCUT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# A project that embeds hashcut and chose no build type would otherwise get it many times slower.
add_compile_options($<$<CONFIG:>:-O2>)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and looking for them preprocesses every file twice
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Each library that is loaded takes resident memory, and RE2 alone names 64 of Abseil, of which it needs 36.
add_link_options(LINKER:--as-needed)
if(HASHCUT_SANITIZE)
  add_compile_options(-fsanitize=${HASHCUT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HASHCUT_SANITIZE})
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # once installed, it still finds libraries outside the system's folders
endif()
if(HASHCUT_TESTS)
  enable_testing()
endif()
include(tools/cmake/dependencies.cmake)
include(tools/cmake/layers.cmake)

add_subdirectory(core)
add_subdirectory(jobs)
include(tools/cmake/library.cmake)
if(HASHCUT_PROGRAM)
  add_subdirectory(tools)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/install.cmake)
endif()
if(HASHCUT_TESTS)
  add_subdirectory(tests)
  add_dependencies(hashcut_tests hashcut_library hashcut_manuals)  # a test installs them
endif()
