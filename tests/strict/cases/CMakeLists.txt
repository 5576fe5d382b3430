add_executable(strict-cases barriers.c limits.c main.c memory.c objects.c queries.c rig.c waits.c)
target_link_libraries(strict-cases PRIVATE Vulkan::Vulkan)
target_include_directories(strict-cases PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Bare words, for an array's initialiser.
foreach(shader aliased.comp nines.comp point.vert shared.comp)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${shader}")
  add_custom_command(
    OUTPUT ${shader}.words DEPENDS "${source}" VERBATIM
    COMMAND "${VKSQUARE_GLSLANG}" --target-env vulkan1.2 --quiet -x -o ${shader}.words "${source}")
  target_sources(strict-cases PRIVATE ${shader}.words)
endforeach()
