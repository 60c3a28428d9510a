# Installs the files through which pkg-config and find_package see plait. Both are relocatable.
include(CMakePackageConfigHelpers)

# What the static library needs, by name: OpenMP's full path would not outlive a compiler upgrade.
get_target_property(libraries plait_static LINK_LIBRARIES)
set(link_flags "")
foreach(library IN LISTS libraries)
  if(library MATCHES "^(/.*)/lib([^/]+)\\.(so|a)$")
    if(NOT CMAKE_MATCH_1 IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
      list(APPEND link_flags -L${CMAKE_MATCH_1})
    endif()
    set(library ${CMAKE_MATCH_2})
  endif()
  string(REGEX REPLACE "^([^-].*)" "-l\\1" library ${library})
  list(APPEND link_flags ${library})
endforeach()
set_property(TARGET plait_static PROPERTY INTERFACE_LINK_LIBRARIES ${link_flags})

list(JOIN link_flags " " private_flags)
file(RELATIVE_PATH headers_from_libraries
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/plait.pc.in plait.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/plait.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/plait)
install(EXPORT plait NAMESPACE plait:: FILE plaitConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(plaitConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/plaitConfigVersion.cmake DESTINATION ${package_folder})
