add_executable(plait_cli
  buffer.c
  cache.c
  devices.c
  element_text.c
  input.c
  input_literal.c
  input_random.c
  layout.c
  main.c
  npy_header.c
  npy_read.c
  output_file.c
  print.c
  report.c
  result_shape.c
  results.c
  run.c
  run_options.c
  shape.c
  temporary.c)
set_target_properties(plait_cli PROPERTIES OUTPUT_NAME plait)

find_package(Threads REQUIRED)
target_link_libraries(plait_cli PRIVATE plait_static Threads::Threads m)

install(TARGETS plait_cli RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
