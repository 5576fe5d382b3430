cmake_minimum_required(VERSION 3.17)
project(profile C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(profile profile.c)
target_link_libraries(profile PRIVATE Vulkan::Vulkan)
vksquare_add_shader(profile profile.comp)
