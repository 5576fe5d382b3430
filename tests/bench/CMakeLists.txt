add_executable(vksquare-bench bench.c stream.c)
target_link_libraries(vksquare-bench PRIVATE vksquare::gpu)
vksquare_add_shader(vksquare-bench ../../shaders/square.comp)
vksquare_add_shader(vksquare-bench scalar.comp)
vksquare_add_shader(vksquare-bench ../../examples/matmul/matmul.comp)
vksquare_add_shader(vksquare-bench ../../examples/heat/heat.comp)
vksquare_add_shader(vksquare-bench ../../examples/sum/sum.comp)
vksquare_add_shader(vksquare-bench ../../examples/sum/sum.comp NAME subgroup_sum DEFINES SUBGROUPS)
set(programs vksquare-bench)

if(VKSQUARE_BUILD_CUDA)
  enable_language(CUDA)
  add_executable(vksquare-bench-cuda cuda_bench.cu cuda_stream.cu)
  add_executable(vksquare-cuda cuda_demo.cu)
  list(APPEND programs vksquare-bench-cuda vksquare-cuda)
endif()

set_target_properties(${programs} PROPERTIES C_STANDARD 99
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
