# The jobs are written once, and linked with each side: see side.h.
set(jobs table.c passes.c transfers.c arrays.c plates.c bodies.c)

add_executable(vksquare-bench bench.c vulkan_side.c ${jobs})
target_link_libraries(vksquare-bench PRIVATE vksquare::gpu $<$<BOOL:${UNIX}>:m>)
foreach(shader scalar vector tiles ../../shaders/square)
  vksquare_add_shader(vksquare-bench ${shader}.comp)
endforeach()
foreach(example matmul heat nbody sum)
  vksquare_add_shader(vksquare-bench ../../examples/${example}/${example}.comp)
endforeach()
vksquare_add_shader(vksquare-bench ../../examples/sum/sum.comp NAME subgroup_sum DEFINES SUBGROUPS)

# The demo again, to be timed as a whole process. A release build of it does not validate.
add_executable(vksquare-bench-demo ../../src/main.c)
target_link_libraries(vksquare-bench-demo PRIVATE Vulkan::Vulkan)
add_dependencies(vksquare-bench-demo vksquare) # which makes square.spv.h
target_include_directories(vksquare-bench-demo PRIVATE "${PROJECT_BINARY_DIR}")
set(programs vksquare-bench vksquare-bench-demo)

if(VKSQUARE_BUILD_CUDA)
  enable_language(CUDA)
  add_executable(vksquare-bench-cuda cuda_bench.cu cuda_side.cu cuda_bodies.cu ${jobs})
  set_source_files_properties(cuda_bodies.cu PROPERTIES COMPILE_OPTIONS -use_fast_math)
  add_executable(vksquare-cuda cuda_demo.cu)
  list(APPEND programs vksquare-bench-cuda vksquare-cuda)
endif()

# Whatever the build type is, this folder gets the flags of a release build.
foreach(language C CUDA)
  string(APPEND CMAKE_${language}_FLAGS " ${CMAKE_${language}_FLAGS_RELEASE}")
  foreach(type DEBUG MINSIZEREL RELEASE RELWITHDEBINFO)
    set(CMAKE_${language}_FLAGS_${type} "")
  endforeach()
endforeach()
set_target_properties(${programs} PROPERTIES C_STANDARD 99 C_EXTENSIONS ON
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
