add_executable(shader-runner runner.c)
target_link_libraries(shader-runner PRIVATE vksquare::gpu)
