# The examples, the benchmark and the tests. The top CMakeLists.txt includes this. It is in this folder
# because all three need the examples, so a copy that lacks them has no use for it.
option(VKSQUARE_BUILD_CUDA "Build the benchmark's CUDA programs" OFF)
option(VKSQUARE_BUILD_EXAMPLES "Build the examples" OFF)
option(VKSQUARE_BUILD_TESTS "Build the test suite, and the examples that it runs" OFF)
if(NOT has_embed OR NOT EXISTS "${PROJECT_SOURCE_DIR}/src/kernels.h"
   OR NOT EXISTS "${PROJECT_SOURCE_DIR}/shaders/square.comp")
  return() # all that follows needs these
endif()
if(EXISTS "${PROJECT_SOURCE_DIR}/tests/bench")
  add_subdirectory(tests/bench)
endif()
if(VKSQUARE_BUILD_EXAMPLES OR VKSQUARE_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(VKSQUARE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
