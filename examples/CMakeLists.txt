# Builds each example as examples/NAME in the build folder, or as examples/NAME/NAME in an in-source
# build. The CMakeLists.txt inside an example is for once it has been copied out: see docs/reuse.md.

# add_example(<name> <source> <shader>...)
function(add_example name source)
  add_executable(${name} ${name}/${source})
  target_link_libraries(${name} PRIVATE vksquare::gpu)
  if(CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR) # its folder has that name already
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${name})
  endif()
  foreach(shader IN LISTS ARGN)
    vksquare_add_shader(${name} ${name}/${shader})
  endforeach()
endfunction()

add_example(saxpy saxpy.c saxpy.comp)
add_example(matmul matmul.c matmul.comp)

add_example(mandelbrot mandelbrot.c mandelbrot.comp)
add_example(sum sum.c sum.comp)
vksquare_add_shader(sum sum/sum.comp NAME subgroup_sum DEFINES SUBGROUPS)
add_example(histogram histogram.c histogram.comp)
add_example(scan scan.c scan_blocks.comp add_offsets.comp)
add_example(heat heat.c heat.comp)
add_example(solve solve.c multiply.comp dot.comp combine.comp)
add_example(nbody nbody.c nbody.comp)
target_link_libraries(nbody PRIVATE $<$<BOOL:${UNIX}>:m>)

# The last two need a glslang that has HLSL, and a C++ compiler. The probe is not the example itself,
# or a mistake in that would be blamed on glslang.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/probe.hlsl" "[numthreads(1, 1, 1)] void main() {}\n")
execute_process(COMMAND "${VKSQUARE_GLSLANG}" -V -D -S comp -e main -o probe.spv probe.hlsl
                WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                RESULT_VARIABLE lacks_hlsl OUTPUT_QUIET ERROR_QUIET)
if(lacks_hlsl)
  message(STATUS "Leaving out the hlsl example: this glslang has no HLSL")
else()
  add_example(hlsl main.c)
  vksquare_add_shader(hlsl hlsl/square.hlsl ENTRY_POINT Main)
endif()

include(CheckLanguage)
if(NOT CMAKE_CROSSCOMPILING) # where the check would find the host's compiler
  check_language(CXX)
endif()
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_example(cpp classic.cpp classic.comp)
  target_compile_features(cpp PRIVATE cxx_std_20)
else()
  message(STATUS "Leaving out the cpp example: there is no C++ compiler")
endif()
