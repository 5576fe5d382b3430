cmake_minimum_required(VERSION 3.20)
project(mandelbrot C)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(mandelbrot mandelbrot.c)
target_link_libraries(mandelbrot PRIVATE Vulkan::Vulkan)
vksquare_add_shader(mandelbrot mandelbrot.comp)
