cmake_minimum_required(VERSION 3.20)
project(sum C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(sum sum.c)
target_link_libraries(sum PRIVATE Vulkan::Vulkan)
vksquare_add_shader(sum sum.comp)
vksquare_add_shader(sum sum.comp NAME subgroup_sum DEFINES SUBGROUPS)
