cmake_minimum_required(VERSION 3.20)
project(cpp CXX)

find_package(Vulkan REQUIRED)
include(vksquare/embed.cmake)

add_executable(cpp classic.cpp)
target_link_libraries(cpp PRIVATE Vulkan::Vulkan)
vksquare_add_shader(cpp classic.comp)
target_compile_features(cpp PRIVATE cxx_std_20)
