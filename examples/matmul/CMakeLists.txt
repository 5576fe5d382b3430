cmake_minimum_required(VERSION 3.20)
project(matmul C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(matmul matmul.c)
target_link_libraries(matmul PRIVATE Vulkan::Vulkan)
vksquare_add_shader(matmul matmul.comp)
