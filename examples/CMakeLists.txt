add_executable(every_device every_device.c)
target_link_libraries(every_device PRIVATE plait::plait)

# Only with the tests, so that an nvcc which rejects the host's compiler cannot stop a plain build.
if(PLAIT_TESTS)
  add_subdirectory(interop)
  add_test(NAME example.every_device COMMAND every_device)
  set(cache ${PROJECT_BINARY_DIR}/tests/cache)
  set_tests_properties(example.every_device PROPERTIES
    ENVIRONMENT "PLAIT_CACHE_DIR=${cache}/plait;POCL_CACHE_DIR=${cache}/pocl")
endif()
