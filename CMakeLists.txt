cmake_minimum_required(VERSION 3.17...3.31)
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
                      "(Fedora, Arch, Homebrew) or the Vulkan SDK. To use glslc instead, see "
                      "\"Other compilers\" in vksquare's docs/reuse.md.")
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
# That is the whole demo. The rest is optional, and each part is passed over if its files are absent.
# ==================================================================================================

# You may have renamed the program above.
set(demo vksquare)
if(NOT TARGET vksquare)
  get_directory_property(targets BUILDSYSTEM_TARGETS)
  list(GET targets 0 demo)
endif()

# A square.spv.h that was once made by hand beside main.c wins over the one above. Say so after each
# link, and delete ours, so that the next build makes it, links, and says so again.
get_target_property(sources ${demo} SOURCES)
if(square.spv.h IN_LIST sources)
  file(GENERATE OUTPUT compare_headers.cmake CONTENT [[
    execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files square.spv.h "${OLD}"
                    RESULT_VARIABLE differs OUTPUT_QUIET ERROR_QUIET)
    if(differs AND EXISTS "${OLD}")
      message(WARNING " ${OLD} hides the header that the build makes from the shader. Delete it.")
      file(REMOVE square.spv.h)
    endif()]])
  set_property(TARGET ${demo} APPEND PROPERTY LINK_DEPENDS "${PROJECT_BINARY_DIR}/square.spv.h")
  add_custom_command(TARGET ${demo} POST_BUILD VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DOLD=${PROJECT_SOURCE_DIR}/src/square.spv.h"
                             -P compare_headers.cmake)
endif()

# vksquare_add_shader compiles a shader as above, and also has it checked against the program.
include(shaders/embed.cmake OPTIONAL RESULT_VARIABLE has_embed)

# The command line: options, and numbers of your own.
if(has_embed AND EXISTS "${PROJECT_SOURCE_DIR}/src/cli/CMakeLists.txt"
   AND EXISTS "${PROJECT_SOURCE_DIR}/shaders/square.comp")
  add_subdirectory(src/cli)
endif()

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
set_target_properties(${demo} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set_target_properties(${demo} PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

install(TARGETS ${demo})
include(src/cli/package.cmake OPTIONAL) # for cpack
include(examples/extras.cmake OPTIONAL) # the examples, the benchmark and the tests
