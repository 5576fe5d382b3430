cmake_minimum_required(VERSION 3.20...3.31)
project(vksquare LANGUAGES C)

# Find Vulkan, and the shader compiler, which was called glslangValidator until version 12.3.
find_package(Vulkan QUIET)
find_program(VKSQUARE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR
             HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
if(NOT Vulkan_FOUND)
  message(FATAL_ERROR "The Vulkan headers and loader were not found. Install libvulkan-dev "
                      "(Debian, Ubuntu), vulkan-loader-devel (Fedora), vulkan-headers and "
                      "vulkan-icd-loader (Arch) or the Vulkan SDK. For the SDK, the environment "
                      "variable VULKAN_SDK must point at the folder that holds its include and "
                      "lib folders, such as 1.4.341.1/x86_64 on Linux.")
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
# The demo needs nothing below this line. The rest runs only in a clone of the whole repository.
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
install(TARGETS vksquare)
include(.scripts/package.cmake)

option(VKSQUARE_BUILD_BENCHMARK "Build the benchmark" OFF)
option(VKSQUARE_BUILD_CUDA "Build the benchmark, with its CUDA programs" OFF)
option(VKSQUARE_BUILD_EXAMPLES "Build the examples" OFF)
option(VKSQUARE_BUILD_TESTS "Build the test suite, with the benchmark and the examples" OFF)
if(VKSQUARE_BUILD_BENCHMARK OR VKSQUARE_BUILD_CUDA OR VKSQUARE_BUILD_TESTS)
  add_subdirectory(tests/bench)
endif()
if(VKSQUARE_BUILD_EXAMPLES OR VKSQUARE_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(VKSQUARE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
