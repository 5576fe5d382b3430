cmake_minimum_required(VERSION 3.17...3.31)

# A parent project with no version of its own would inherit ours, so only a top-level build has one.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  file(STRINGS src/version.h version_line REGEX "define VKSQUARE_VERSION")
  string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
  project(vksquare VERSION ${version} LANGUAGES C)
else()
  project(vksquare LANGUAGES C)
endif()

find_package(Vulkan QUIET)
if(NOT Vulkan_FOUND)
  message(FATAL_ERROR "The Vulkan headers and loader were not found. Install libvulkan-dev "
                      "(Debian, Ubuntu), vulkan-loader-devel (Fedora), vulkan-headers and "
                      "vulkan-icd-loader (Arch) or the Vulkan SDK.")
endif()
include(shaders/embed.cmake)

add_subdirectory(src)

# A target that links this can #include "vksquare/main.c" and "vksquare/kernels.h". The folder in
# those names keeps them apart from a main.c of the target's own.
add_library(vksquare-gpu INTERFACE)
add_library(vksquare::gpu ALIAS vksquare-gpu)
foreach(file main.c kernels.h)
  file(GENERATE OUTPUT include/vksquare/${file}
       CONTENT "#include \"${PROJECT_SOURCE_DIR}/src/${file}\"\n")
endforeach()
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
if(EXISTS "${PROJECT_SOURCE_DIR}/tests/bench" AND EXISTS "${PROJECT_SOURCE_DIR}/examples")
  add_subdirectory(tests/bench)
endif()

option(VKSQUARE_BUILD_EXAMPLES "Build the examples" OFF)
option(VKSQUARE_BUILD_TESTS "Build the test suite, and the examples that it runs" OFF)
if(VKSQUARE_BUILD_EXAMPLES OR VKSQUARE_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(VKSQUARE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
