cmake_minimum_required(VERSION 3.21)

file(STRINGS include/plait/plait.h version_line REGEX "define PLAIT_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(plait VERSION ${version} DESCRIPTION "Data-parallel primitives for C" LANGUAGES C)

if(plait_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(PLAIT_CLI "Build the plait command" ON)
option(PLAIT_EXAMPLES "Build the examples" OFF)
option(PLAIT_TESTS "Build the tests" OFF)
set(PLAIT_TEST_CACHE ${PROJECT_BINARY_DIR}/tests/cache CACHE PATH
  "Where the tests keep compiled kernels; builds may share it")
option(PLAIT_BENCH "Build the benchmark" OFF)
option(PLAIT_WERROR "Treat warnings as errors" OFF)
set(PLAIT_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined")

include(GNUInstallDirs)
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wshadow;-Wstrict-prototypes;-ffp-contract=off>"
  "$<$<AND:$<COMPILE_LANGUAGE:C>,$<BOOL:${PLAIT_WERROR}>>:-Werror>")
if(PLAIT_SANITIZE)
  add_compile_options(-fsanitize=${PLAIT_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${PLAIT_SANITIZE})
endif()

add_subdirectory(src)
include(cmake/package.cmake)
if(PLAIT_TESTS)
  enable_testing()
endif()
add_subdirectory(cli)
if(PLAIT_EXAMPLES)
  add_subdirectory(examples)
endif()
if(PLAIT_TESTS)
  add_subdirectory(tests)
endif()
if(PLAIT_BENCH)
  add_subdirectory(bench)
endif()
