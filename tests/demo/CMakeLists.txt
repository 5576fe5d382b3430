# Cut out of main.c the very lines that docs/reuse.md tells an engine to take.
set(main "${PROJECT_SOURCE_DIR}/src/main.c")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${main}")
file(READ "${main}" lines)
string(REGEX REPLACE "\n// 1\\. Instance.*\n// 4\\. Pipeline" "\n// 4. Pipeline" lines "${lines}")
string(REGEX REPLACE "\n// 6\\. Readback.*" "\n" lines "${lines}")
string(REGEX REPLACE "static VkCommandBuffer begin_commands.*return commands;\n}" "" lines "${lines}")
file(GENERATE OUTPUT lifted.h CONTENT "${lines}")

add_executable(demo-cases cases.c engine.c)
add_dependencies(demo-cases vksquare) # which makes square.spv.h
target_include_directories(demo-cases PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_BINARY_DIR}"
                                              "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(demo-cases PRIVATE Vulkan::Vulkan)
