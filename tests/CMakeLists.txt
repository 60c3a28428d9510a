find_package(Threads REQUIRED)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

# Each topic is one file, which defines <topic>_topic.
set(conformance_topics
  scan filter chains operators literals sources statements faults layouts outputs large
  tuples own_operators keys sort scatter expand search stage_faults stage_outputs stage_chains
  large_stages)
set(device_topics
  contexts arguments programs primitives sorting limits arrays coherence eviction streaming
  pinned kernel_cache device_spans cuda_streams process scratch)
set(interface_topics macros errors ${device_topics})

add_executable(plait_tests
  main.c
  oracle/column.c oracle/combine.c oracle/operators.c oracle/program.c oracle/reader.c
  oracle/stages.c oracle/term.c oracle/value.c
  support/buffer.c support/check.c support/cuda_driver.c support/cuda_memory.c support/data.c
  support/devices.c support/harness.c support/overlaps.c support/samples.c support/trial.c
  support/workloads.c)
target_compile_definitions(plait_tests PRIVATE CACHE_FOLDER="${PLAIT_TEST_CACHE}")
target_include_directories(plait_tests PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(plait_tests SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
target_link_libraries(plait_tests PRIVATE
  plait_static ${CMOCKA_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)

# The suite uses more threads than most machines have cores, so idle ones must sleep, not spin.
function(add_topic_test name arguments)
  add_test(NAME ${name} COMMAND plait_tests ${arguments})
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "OMP_WAIT_POLICY=passive;${ARGN}")
endfunction()

set(topic_list "")
foreach(kind conformance interface)
  foreach(topic IN LISTS ${kind}_topics)
    target_sources(plait_tests PRIVATE ${kind}/${topic}.c)
    string(APPEND topic_list " X(${kind}, ${topic})")
    add_topic_test(${kind}.${topic} "--without=opencl;${topic}")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT topic_list.h CONTENT "#define TOPICS(X)${topic_list}\n")

# Compiling for OpenCL is slow, so its conformance runs are the quick ones. The full ones are
# `plait_tests --device opencl conformance`.
set(on_opencl --device=opencl --if-available)
foreach(topic IN LISTS conformance_topics)
  add_topic_test(conformance.${topic}.opencl "${on_opencl};${topic}" PLAIT_TEST_QUICK=1)
endforeach()
foreach(topic IN LISTS device_topics)
  add_topic_test(interface.${topic}.opencl "${on_opencl};${topic}")
endforeach()

# A cap changes only the CPU's inner loops, so one serial and one threaded device are enough.
set(capped_isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND capped_isas avx2)
endif()
list(REMOVE_ITEM conformance_topics large_stages) # its time goes to the oracle, not to the loops
foreach(isa IN LISTS capped_isas)
  foreach(topic IN LISTS conformance_topics)
    add_topic_test(conformance.${topic}.${isa} "--device=serial;--device=cpu-3;${topic}"
      PLAIT_ISA=${isa})
  endforeach()
endforeach()

add_subdirectory(internal)
