# Tests that reach below the public interface.
function(add_internal_test name)
  add_executable(test_${name} ${name}.c ${ARGN})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(test_${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(test_${name} PRIVATE plait_static ${CMOCKA_LIBRARY})
  add_test(NAME internal.${name} COMMAND test_${name})
  set_tests_properties(internal.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "PLAIT_CACHE_DIR=${PLAIT_TEST_CACHE}/plait;POCL_CACHE_DIR=${PLAIT_TEST_CACHE}/pocl")
endfunction()

add_internal_test(cpu_sort)
add_internal_test(cuda_compiles)
add_internal_test(disk_cache)
add_internal_test(gpu_scatter each_gpu.c)
add_internal_test(gpu_sort each_gpu.c)
add_internal_test(opencl_devices)
add_internal_test(placement)
add_internal_test(sort_cuda_compiles)

# Oclgrind stands in for a GPU without shuffles. It reports races and stray accesses, but only in
# its output. Its runtime has no locks, so streaming must call it from one thread.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  add_test(NAME internal.oclgrind COMMAND test_opencl_devices "oclgrind*")
  add_test(NAME internal.oclgrind_scatter COMMAND test_gpu_scatter "oclgrind*")
  add_test(NAME internal.oclgrind_sort COMMAND test_gpu_sort "oclgrind*")
  set(checks OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1)
  set_tests_properties(internal.oclgrind internal.oclgrind_scatter internal.oclgrind_sort
    PROPERTIES TIMEOUT 600
    ENVIRONMENT "OCL_ICD_VENDORS=${OCLGRIND_DRIVER};PLAIT_CACHE_MB=0;OMP_THREAD_LIMIT=1;${checks}"
    FAIL_REGULAR_EXPRESSION "data race;divergence;Invalid ;OCLGRIND FATAL;runtime error;SKIPPED")
  # Inlining a function that returns a struct leaves an LLVM intrinsic that Oclgrind cannot run.
  set_property(TEST internal.oclgrind APPEND PROPERTY
    ENVIRONMENT "OCLGRIND_BUILD_OPTIONS=-w -Dalways_inline=noinline")
else()
  add_test(NAME internal.oclgrind COMMAND sh -c "echo 'Skipped: oclgrind is not installed'; exit 77")
  set_tests_properties(internal.oclgrind PROPERTIES SKIP_RETURN_CODE 77)
endif()
