add_executable(every_device every_device.c)
target_link_libraries(every_device PRIVATE plait::plait)
add_test(NAME example.every_device COMMAND every_device)
