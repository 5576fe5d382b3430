cmake_minimum_required(VERSION 3.17)
project(in_place C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(in_place in_place.c ../../1.3/guest/application.c)
target_link_libraries(in_place PRIVATE Vulkan::Vulkan)
vksquare_add_shader(in_place in_place.comp)
