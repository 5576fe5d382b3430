cmake_minimum_required(VERSION 3.20)
project(nbody C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(nbody nbody.c)
target_link_libraries(nbody PRIVATE Vulkan::Vulkan $<$<BOOL:${UNIX}>:m>)
vksquare_add_shader(nbody nbody.comp)
