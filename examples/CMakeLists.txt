set(public_data_examples airports route_graph gas_prices variance run_length)
set(examples ${public_data_examples} particles line_starts monte_carlo_pi)

add_library(example_support STATIC support/data.c support/example.c)
target_link_libraries(example_support PUBLIC plait::plait m PRIVATE plait_npy)
foreach(example IN LISTS examples ITEMS every_device)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE example_support)
endforeach()

if(NOT PLAIT_TESTS)
  return()
endif()

# Only with the tests, so that an nvcc which rejects the host's compiler cannot stop a plain build.
add_subdirectory(interop)

set(cache ${PLAIT_TEST_CACHE})
set(no_data "the public data is not at ../shared/data")
cmake_path(SET data NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/data)

function(add_example_test name device)
  add_test(NAME example.${name} COMMAND ${ARGN})
  set_tests_properties(example.${name} PROPERTIES
    ENVIRONMENT "PLAIT_DEVICE=${device};PLAIT_CACHE_DIR=${cache}/plait;POCL_CACHE_DIR=${cache}/pocl"
    SKIP_REGULAR_EXPRESSION "^${no_data};the device 'opencl' is unavailable")
endfunction()

add_example_test(every_device auto every_device)
foreach(example IN LISTS examples)
  add_example_test(${example} cpu ${example})
  # The kernels of route_graph take long to compile, and under ASan so do all.
  if(NOT PLAIT_SANITIZE AND NOT example STREQUAL route_graph)
    add_example_test(${example}.opencl opencl ${example})
  endif()
endforeach()
foreach(example IN LISTS public_data_examples)
  if(IS_DIRECTORY ${data})
    add_example_test(${example}.public cpu ${example} ${data})
  else()
    add_example_test(${example}.public cpu ${CMAKE_COMMAND} -E echo ${no_data})
  endif()
endforeach()
