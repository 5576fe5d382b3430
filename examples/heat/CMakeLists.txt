cmake_minimum_required(VERSION 3.20)
project(heat C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(heat heat.c)
target_link_libraries(heat PRIVATE Vulkan::Vulkan)
vksquare_add_shader(heat heat.comp)
