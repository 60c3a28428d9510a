# nvcc is not given this build's cross compiler, and the sanitizers' runtimes do not suit CUDA.
if(CMAKE_CROSSCOMPILING OR PLAIT_SANITIZE)
  message(NOTICE "A cross or sanitizer build: the CUDA interop example is skipped")
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(NOTICE "No nvcc: the CUDA interop example is skipped")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  # nvcc's default, whose PTX the driver compiles for any later GPU.
  set(CMAKE_CUDA_ARCHITECTURES OFF)
endif()
enable_language(CUDA)
add_executable(replace_thrust replace_thrust.cu)
target_link_libraries(replace_thrust PRIVATE plait::plait)
set_target_properties(replace_thrust PROPERTIES
  CUDA_STANDARD 17
  BUILD_RPATH_USE_ORIGIN ON
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

add_test(NAME example.replace_thrust COMMAND replace_thrust)
set_tests_properties(example.replace_thrust PROPERTIES SKIP_RETURN_CODE 77)
