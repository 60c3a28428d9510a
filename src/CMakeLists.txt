find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

function(plait_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C)
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS
  api/*.c core/*.c cpu/*.c cpu/sort/*.c gpu/*.c gpu/*/*.c lang/*.c lang/*/*.c place/*.c)
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gpu/*/*.cl gpu/kernels/*.h gpu/sort/board.h ops/*.h)
list(REMOVE_ITEM kernels ops/host.h)
add_custom_command(OUTPUT embedded_files.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${kernels}" -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${kernels} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)
plait_objects(plait_common ${sources} embedded_files.c)
# Its loops are short, and -O3 only makes them slower to enter.
target_compile_options(plait_common PRIVATE $<$<CONFIG:Release>:-O2>)
target_include_directories(plait_common SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

# The loops, once for each instruction set. These options change no result, but without them the
# compiler keeps branches and calls that stop it from vectorising.
set(instruction_sets baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND instruction_sets neon)
endif()
set(avx2_options -mavx2 -mfma -mbmi -mbmi2)
set(avx512_options ${avx2_options} -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
foreach(isa IN LISTS instruction_sets)
  plait_objects(plait_${isa} cpu/loops/loops.c cpu/sort/loops/loops.c)
  target_compile_definitions(plait_${isa} PRIVATE ISA=${isa} SIMD_HEADER="cpu/simd/${isa}.h")
  target_compile_options(plait_${isa} PRIVATE
    -fno-math-errno -fno-trapping-math $<$<NOT:$<CONFIG:Debug>>:-O3> ${${isa}_options})
endforeach()

add_library(plait SHARED ${objects})
add_library(plait_static STATIC ${objects})
add_library(plait::plait ALIAS plait)
add_library(plait::static ALIAS plait_static)
set_target_properties(plait PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(plait_static PROPERTIES OUTPUT_NAME plait EXPORT_NAME static)
foreach(library plait plait_static)
  set_target_properties(${library} PROPERTIES
    LINKER_LANGUAGE C
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${OpenMP_C_LIBRARIES} ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
endforeach()

install(TARGETS plait plait_static EXPORT plait)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/plait TYPE INCLUDE)
