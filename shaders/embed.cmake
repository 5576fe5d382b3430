# Compiles a compute shader with glslang at build time and embeds it in a C header.
# SPDX-License-Identifier: MIT-0
#
#   vksquare_add_shader(<target> <source> [ENTRY_POINT <function>])
#
# For saxpy.comp (or saxpy.hlsl) the target can then include "saxpy.spv.h", which defines
# SAXPY_SHADER: an initialiser for the GpuShader of main.c. The workgroup size and the elements per
# invocation in it are read off the compiled shader, so the host cannot disagree with them.
#
# Included, this file defines the function. The build then runs it as a script to write the header.

cmake_policy(VERSION 3.17...3.31)

if(NOT CMAKE_SCRIPT_MODE_FILE)
  # glslang 12.3 renamed its program.
  find_program(VKSQUARE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR
               HINTS "$ENV{VULKAN_SDK}/bin" DOC "The glslang shader compiler")
  if(NOT VKSQUARE_GLSLANG)
    message(FATAL_ERROR "glslang was not found. Install glslang-tools (Debian, Ubuntu), glslang "
                        "(Fedora, Arch, Homebrew) or the Vulkan SDK.")
  endif()

  function(vksquare_add_shader target source)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" ENTRY_POINT "")
    if(arg_UNPARSED_ARGUMENTS)
      message(FATAL_ERROR "vksquare_add_shader: unknown argument ${arg_UNPARSED_ARGUMENTS}")
    endif()
    if(NOT arg_ENTRY_POINT)
      set(arg_ENTRY_POINT main)
    endif()
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME_WLE)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders")
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(
      OUTPUT "${folder}/${name}.spv.h"
      COMMAND "${CMAKE_COMMAND}" "-DGLSLANG=${VKSQUARE_GLSLANG}" "-DSOURCE=${source}"
              "-DENTRY_POINT=${arg_ENTRY_POINT}" "-DHEADER=${folder}/${name}.spv.h"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS "${source}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Compiling ${name} to SPIR-V"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.spv.h")
    target_include_directories(${target} PRIVATE "${folder}")
  endfunction()
  return()
endif()

# -x writes the SPIR-V as C numbers, and -H prints a listing of it.
if(SOURCE MATCHES "\\.hlsl$")
  set(language -D)
else()
  set(language --source-entrypoint main)
endif()
execute_process(
  COMMAND "${GLSLANG}" -V -S comp -e "${ENTRY_POINT}" ${language} -H -x -o "${HEADER}.words" "${SOURCE}"
  OUTPUT_VARIABLE listing ERROR_VARIABLE messages RESULT_VARIABLE failed)
string(APPEND listing "${messages}") # glslang's versions differ in which stream they complain on
if(failed)
  message(NOTICE "${listing}")
  message(FATAL_ERROR "glslang could not compile ${SOURCE}")
endif()
# For an HLSL entry point that does not exist, glslang only warns, and writes an empty shader.
if(listing MATCHES "Entry point not found")
  message(FATAL_ERROR "${SOURCE} has no function ${ENTRY_POINT}: name it with ENTRY_POINT")
endif()
file(READ "${HEADER}.words" words)
file(REMOVE "${HEADER}.words")

# The workgroup size is fixed in the shader, or left open as specialisation constant 0.
if(NOT listing MATCHES "LocalSize ([0-9]+) 1 1[\r\n]")
  message(FATAL_ERROR "${SOURCE}: workgroups must be one-dimensional, as the dispatch is")
endif()
set(workgroup_size ${CMAKE_MATCH_1})
if(listing MATCHES "Decorate ([^ ]+) SpecId 0[\r\n]")
  if(NOT listing MATCHES "\\(?[a-z]vec3\\) SpecConstantComposite ${CMAKE_MATCH_1} ")
    message(FATAL_ERROR "${SOURCE}: constant_id 0 is kept for local_size_x_id; use another")
  endif()
  if(workgroup_size EQUAL 1)
    set(workgroup_size 128) # the most that every device allows
  endif()
endif()

# One invocation takes one array entry. Where the entries differ in size, go by the narrowest:
# spare invocations return at once, but missing ones would leave output unwritten.
set(elements 1)
string(REGEX MATCHALL "ArrayStride [0-9]+" strides "${listing}")
list(TRANSFORM strides REPLACE "ArrayStride " "")
foreach(stride IN LISTS strides)
  if(NOT narrowest OR stride LESS narrowest)
    set(narrowest ${stride})
    math(EXPR elements "(${stride} + 3) / 4")
  endif()
endforeach()

get_filename_component(name "${SOURCE}" NAME_WLE)
string(MAKE_C_IDENTIFIER "${name}" name)
string(TOUPPER "${name}" NAME)
file(WRITE "${HEADER}" "// Written by vksquare_add_shader. Edit the shader, not this file.
#ifndef ${NAME}_SHADER
#include <stdint.h>

static const uint32_t ${name}_spirv[] = {
${words}};

#define ${NAME}_SHADER { \\
    .spirv = ${name}_spirv, \\
    .spirv_size = sizeof ${name}_spirv, \\
    .entry_point = \"${ENTRY_POINT}\", \\
    .workgroup_size = ${workgroup_size}, \\
    .elements_per_invocation = ${elements}, \\
}
#endif
")
