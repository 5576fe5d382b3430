add_executable(vksquare ambiguity.c arguments.c cli.c devices.c excerpt.c input.c number.c
                        options.c output.c reader.c squares.c syntax.c text.c titles.c)
vksquare_add_shader(vksquare ../shaders/square.comp)
target_link_libraries(vksquare PRIVATE Vulkan::Vulkan)
set_target_properties(vksquare PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
