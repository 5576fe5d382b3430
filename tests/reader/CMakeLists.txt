add_executable(reader-echo echo.c)
target_link_libraries(reader-echo PRIVATE Vulkan::Vulkan)
vksquare_add_shader(reader-echo ../../shaders/square.comp)
