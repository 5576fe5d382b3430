cmake_minimum_required(VERSION 3.20)
project(scan C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(scan scan.c)
target_link_libraries(scan PRIVATE Vulkan::Vulkan)
vksquare_add_shader(scan scan_blocks.comp)
vksquare_add_shader(scan add_offsets.comp)
