# A library that is installed for others to use, and a program of its own. test_host.py adds the
# folder vksquare, and the manual's line for linking it.
cmake_minimum_required(VERSION 3.20)
project(host C CXX)
set(CMAKE_CXX_STANDARD 20)
find_package(Vulkan REQUIRED)
add_subdirectory(vksquare)

add_library(engine STATIC engine.c)
include(linking.cmake)
vksquare_add_shader(engine square.comp)
install(TARGETS engine EXPORT engine)
install(EXPORT engine DESTINATION lib/cmake)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE engine vksquare::gpu)
