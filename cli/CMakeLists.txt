# The .npy reader, which the examples use too.
add_library(plait_npy OBJECT EXCLUDE_FROM_ALL
  buffer.c layout.c npy_header.c npy_read.c report.c shape.c)
target_include_directories(plait_npy PUBLIC . ${PROJECT_SOURCE_DIR}/include)

if(NOT PLAIT_CLI)
  return()
endif()

add_executable(plait_cli
  cache.c
  devices.c
  element_text.c
  input.c
  input_literal.c
  input_random.c
  main.c
  output_file.c
  print.c
  result_shape.c
  results.c
  run.c
  run_options.c
  temporary.c)
set_target_properties(plait_cli PROPERTIES OUTPUT_NAME plait)

find_package(Threads REQUIRED)
target_link_libraries(plait_cli PRIVATE plait_npy plait_static Threads::Threads m)

install(TARGETS plait_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
