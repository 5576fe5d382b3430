cmake_minimum_required(VERSION 3.17)
project(guest C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(guest guest.c application.c)
target_link_libraries(guest PRIVATE Vulkan::Vulkan)
vksquare_add_shader(guest guest.comp)
vksquare_add_shader(guest in_place.comp)
