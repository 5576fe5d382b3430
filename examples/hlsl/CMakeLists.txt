cmake_minimum_required(VERSION 3.20)
project(hlsl C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(hlsl main.c)
target_link_libraries(hlsl PRIVATE Vulkan::Vulkan)
vksquare_add_shader(hlsl square.hlsl ENTRY_POINT Main)
