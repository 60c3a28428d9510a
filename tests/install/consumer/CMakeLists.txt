cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES ${LANGUAGE})

find_package(plait ${VERSION} REQUIRED)
set_source_files_properties(consumer.c PROPERTIES LANGUAGE ${LANGUAGE})

add_executable(with_shared consumer.c)
target_link_libraries(with_shared PRIVATE plait::plait)
add_executable(with_static consumer.c)
target_link_libraries(with_static PRIVATE plait::static)
