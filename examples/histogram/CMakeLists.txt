cmake_minimum_required(VERSION 3.20)
project(histogram C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(histogram histogram.c)
target_link_libraries(histogram PRIVATE Vulkan::Vulkan)
vksquare_add_shader(histogram histogram.comp)
