# A project that existed before it met vksquare. test_host.py adds the files that it pastes.
cmake_minimum_required(VERSION 3.17)
project(host C CXX)
set(CMAKE_CXX_STANDARD 20)
add_compile_options(-Wall -Wextra -pedantic -Werror)
find_package(Vulkan REQUIRED)

if(ONLY_GLSLC)
  include(vksquare/embed.cmake)
  add_executable(app guest/guest.c guest/application.c)
  target_include_directories(app PRIVATE .)
  target_link_libraries(app PRIVATE Vulkan::Vulkan)
  include(other_compilers.cmake)
  return()
endif()

# The demo's own lines, in a folder.
add_subdirectory(pasted)

# A library that is installed for others to use.
add_subdirectory("${VKSQUARE}" third_party)
add_library(engine STATIC engine.c)
include(linking.cmake)
vksquare_add_shader(engine guest/guest.comp)
install(TARGETS engine EXPORT engine)
install(EXPORT engine DESTINATION lib/cmake)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE engine)

# A program with a device of its own, whose Vulkan functions are pointers. It links no loader.
add_executable(with_volk with_volk.c)
target_include_directories(with_volk PRIVATE . ${Vulkan_INCLUDE_DIRS})
target_link_libraries(with_volk PRIVATE ${CMAKE_DL_LIBS})
vksquare_add_shader(with_volk guest/guest.comp)
vksquare_add_shader(with_volk guest/in_place.comp)
