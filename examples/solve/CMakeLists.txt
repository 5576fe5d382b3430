cmake_minimum_required(VERSION 3.20)
project(solve C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(solve solve.c)
target_link_libraries(solve PRIVATE Vulkan::Vulkan)
foreach(shader multiply dot combine)
  vksquare_add_shader(solve ${shader}.comp)
endforeach()
