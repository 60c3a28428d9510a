# Tests that reach below the public interface.
function(add_internal_test name)
  add_executable(test_${name} ${name}.c)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(test_${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(test_${name} PRIVATE plait_static ${CMOCKA_LIBRARY})
  add_test(NAME internal.${name} COMMAND test_${name})
  set_tests_properties(internal.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "PLAIT_CACHE_DIR=${cache_folder}/plait;POCL_CACHE_DIR=${cache_folder}/pocl")
endfunction()

add_internal_test(cuda_compiles)
add_internal_test(disk_cache)
