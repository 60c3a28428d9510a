# Builds the contenders as modules for the Python driver. They land in one folder with the
# libraries they need, so that the folder can be copied to another machine.
set(PLAIT_BENCH_MARCH native CACHE STRING "The -march of the CPU peers")
set(PLAIT_BENCH_CUDA_ARCH 90 CACHE STRING "The CUDA architectures of the GPU peers")

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/contenders)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-O3;-march=${PLAIT_BENCH_MARCH}>")

function(add_contenders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;BUNDLE")
  list(TRANSFORM arg_SOURCES PREPEND contenders/)
  add_library(bench_${name} MODULE ${arg_SOURCES})
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(bench_${name} PRIVATE ${arg_LINK} ${arg_BUNDLE})
  foreach(library IN LISTS arg_BUNDLE)
    add_custom_command(TARGET bench_${name} POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${library}>
              $<TARGET_FILE_DIR:bench_${name}>/$<TARGET_SONAME_FILE_NAME:${library}>)
  endforeach()
endfunction()

add_contenders(repeat SOURCES repeat.c)
add_contenders(subject SOURCES subject.c subject_keys.c array_memory.c
  LINK ${CMAKE_DL_LIBS} BUNDLE plait)
add_contenders(subject_on_arrays SOURCES subject.c subject_keys.c LINK plait ${CMAKE_DL_LIBS})
target_compile_definitions(bench_subject_on_arrays PRIVATE BENCH_ARRAYS)

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_contenders(loops SOURCES loops.cpp plain_loops.cpp LINK OpenMP::OpenMP_CXX)
target_compile_definitions(bench_loops PRIVATE BENCH_MARCH="${PLAIT_BENCH_MARCH}")

find_package(TBB 2021 CONFIG QUIET COMPONENTS tbb)
if(TBB_FOUND)
  add_contenders(tbb SOURCES tbb.cpp LINK OpenMP::OpenMP_CXX BUNDLE TBB::tbb)
else()
  message(NOTICE "No oneTBB: the benchmark will skip it and std par_unseq")
endif()

# Old releases are much slower, and beating them would prove nothing.
find_package(hwy 1.3 CONFIG QUIET)
if(hwy_FOUND)
  add_contenders(highway SOURCES highway.cpp BUNDLE hwy::hwy)
  add_contenders(vqsort SOURCES vqsort.cpp LINK hwy::hwy BUNDLE hwy::hwy_contrib)
else()
  message(NOTICE "No Highway 1.3 or later: the benchmark will skip it")
endif()

# The ICD loader is not bundled: it has to be the one that knows that machine's drivers.
find_package(OpenCL QUIET)
find_path(BOOST_COMPUTE_INCLUDE_DIR boost/compute.hpp)
if(OpenCL_FOUND AND BOOST_COMPUTE_INCLUDE_DIR)
  add_contenders(opencl SOURCES opencl_memory.cpp boost_compute.cpp LINK OpenCL::OpenCL)
  target_include_directories(bench_opencl SYSTEM PRIVATE ${BOOST_COMPUTE_INCLUDE_DIR})
  target_compile_definitions(bench_opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
else()
  message(NOTICE "No Boost.Compute or no OpenCL to build against: the benchmark will skip OpenCL. "
                 "On Debian, install libboost-dev and ocl-icd-opencl-dev.")
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES ${PLAIT_BENCH_CUDA_ARCH})
  enable_language(CUDA)
  add_contenders(cuda
    SOURCES cuda_memory.cu cub.cu cub_keys.cu thrust.cu thrust_keys.cu thrust_slots.cu)
else()
  message(NOTICE "No nvcc: the benchmark will skip CUDA")
endif()
