cmake_minimum_required(VERSION 3.20)
project(saxpy C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(saxpy saxpy.c)
target_link_libraries(saxpy PRIVATE Vulkan::Vulkan)
vksquare_add_shader(saxpy saxpy.comp)
