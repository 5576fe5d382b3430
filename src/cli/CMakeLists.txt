# Adds the command line to the demo. VKSQUARE_CLI makes the main in main.c call it.
add_library(vksquare-cli OBJECT EXCLUDE_FROM_ALL
            arguments.c cli.c devices.c input.c options.c output.c shader.c squares.c
            reader/ambiguity.c reader/comments.c reader/excerpt.c reader/number.c reader/reader.c
            reader/syntax.c reader/text.c reader/titles.c)
target_link_libraries(vksquare-cli PRIVATE Vulkan::Vulkan)
set_target_properties(vksquare-cli PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

# The checked form of the shader, for people's own numbers and for the demo.
vksquare_add_shader(vksquare-cli ../../shaders/square.comp)

if(NOT DEFINED demo) # the top CMakeLists.txt may name another target
  set(demo vksquare)
endif()
target_link_libraries(${demo} PRIVATE vksquare-cli)
target_compile_definitions(${demo} PRIVATE VKSQUARE_CLI)
