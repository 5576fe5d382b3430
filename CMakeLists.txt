cmake_minimum_required(VERSION 3.17...3.31)

# The version stands once, in the source, so that main.c builds without this file.
file(STRINGS src/main.c version_line REGEX "char VERSION\\[\\]")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(vksquare VERSION ${version} LANGUAGES C)

find_package(Vulkan QUIET)
if(NOT Vulkan_FOUND)
  message(FATAL_ERROR "The Vulkan headers and loader were not found. Install libvulkan-dev "
                      "(Debian, Ubuntu), vulkan-loader-devel (Fedora), vulkan-headers and "
                      "vulkan-icd-loader (Arch) or the Vulkan SDK.")
endif()
include(shaders/embed.cmake)

add_executable(vksquare src/main.c)
vksquare_add_shader(vksquare shaders/square.comp)
target_link_libraries(vksquare PRIVATE Vulkan::Vulkan)
set_target_properties(vksquare PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

# A target that links this can #include "vksquare/main.c": the walk without the command line. The
# folder in that name keeps it apart from a main.c of the target's own.
add_library(vksquare-gpu INTERFACE)
add_library(vksquare::gpu ALIAS vksquare-gpu)
file(GENERATE OUTPUT include/vksquare/main.c
     CONTENT "#include \"${PROJECT_SOURCE_DIR}/src/main.c\"\n")
target_include_directories(vksquare-gpu INTERFACE "${PROJECT_BINARY_DIR}/include")
target_compile_definitions(vksquare-gpu INTERFACE VKSQUARE_NO_MAIN=)
target_link_libraries(vksquare-gpu INTERFACE Vulkan::Vulkan)

# Inside another project, that is all: its build type, tests and packages are its own.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set_target_properties(vksquare PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

install(TARGETS vksquare)
set(CPACK_GENERATOR TGZ)
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/build/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

option(VKSQUARE_BUILD_CUDA "Build the benchmark's CUDA twin" OFF)
add_subdirectory(tests/bench)

option(VKSQUARE_BUILD_TESTS "Build the test suite" OFF)
if(VKSQUARE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
