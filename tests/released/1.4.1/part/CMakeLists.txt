cmake_minimum_required(VERSION 3.17)
project(part C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(part part.c ../../1.3/guest/application.c)
target_link_libraries(part PRIVATE Vulkan::Vulkan)
vksquare_add_shader(part part.comp)
