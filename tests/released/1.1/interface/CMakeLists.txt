cmake_minimum_required(VERSION 3.17)
project(interface C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(interface interface.c)
target_link_libraries(interface PRIVATE Vulkan::Vulkan)
vksquare_add_shader(interface interface.comp)
