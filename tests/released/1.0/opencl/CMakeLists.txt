cmake_minimum_required(VERSION 3.17)
project(opencl CXX)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(opencl classic.cpp)
target_link_libraries(opencl PRIVATE Vulkan::Vulkan)
vksquare_add_shader(opencl classic.comp)
target_compile_features(opencl PRIVATE cxx_std_20)
