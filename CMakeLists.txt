cmake_minimum_required(VERSION 3.20...3.31)
project(vksquare LANGUAGES C)

# Find Vulkan, and the shader compiler, which was called glslangValidator until version 12.3.
find_package(Vulkan QUIET)
find_program(VKSQUARE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR
             HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
if(NOT Vulkan_FOUND)
  message(FATAL_ERROR "The Vulkan headers and loader were not found. Install libvulkan-dev "
                      "(Debian, Ubuntu), vulkan-loader-devel (Fedora), vulkan-headers and "
                      "vulkan-icd-loader (Arch) or the Vulkan SDK.")
elseif(NOT VKSQUARE_GLSLANG)
  message(FATAL_ERROR "glslang was not found. Install glslang-tools (Debian, Ubuntu), glslang "
                      "(Fedora, Arch, Homebrew) or the Vulkan SDK.")
endif()

# Compile the shader to SPIR-V. With --vn, glslang writes it as a C array of that name.
add_custom_command(
  OUTPUT square.spv.h
  COMMAND "${VKSQUARE_GLSLANG}" -V --target-env vulkan1.1 --vn square_spirv -o square.spv.h
          "${CMAKE_CURRENT_SOURCE_DIR}/shaders/square.comp"
  DEPENDS shaders/square.comp
  VERBATIM)

# Naming the header among the sources is what makes that command run, before main.c is compiled.
add_executable(vksquare src/main.c square.spv.h)
target_include_directories(vksquare PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(vksquare PRIVATE Vulkan::Vulkan)

# ==================================================================================================
# That is the whole demo, and the three files stop here. The rest is for the whole repository.
# ==================================================================================================
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/src/vksquare")
  return()
endif()

# The optional library: the target vksquare::gpu, and the function vksquare_add_shader.
add_subdirectory(src/vksquare)

# Inside another project, that is all: its build type, tests and packages are its own.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set_target_properties(vksquare PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()
install(TARGETS vksquare)
include(.scripts/package.cmake)

option(VKSQUARE_BUILD_CUDA "Build the benchmark's CUDA programs" OFF)
option(VKSQUARE_BUILD_EXAMPLES "Build the examples" OFF)
option(VKSQUARE_BUILD_TESTS "Build the test suite, and the examples that it runs" OFF)
add_subdirectory(tests/bench)
if(VKSQUARE_BUILD_EXAMPLES OR VKSQUARE_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(VKSQUARE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
