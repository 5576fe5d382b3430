cmake_minimum_required(VERSION 3.17)
project(transfers C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(transfers transfers.c)
target_link_libraries(transfers PRIVATE Vulkan::Vulkan)
vksquare_add_shader(transfers transfers.comp)
