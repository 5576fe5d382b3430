find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(FATAL_ERROR "The tests need Python 3.10 or later. Install python3.")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

include_directories(.)
if(NOT MSVC) # tests leave fields out and mix types freely; .ci/lint holds the source to more
  add_compile_options(-Wno-conversion -Wno-sign-conversion -Wno-missing-field-initializers
                      -Wno-unused-parameter)
endif()

add_subdirectory(gpu)
add_subdirectory(kernels)
add_subdirectory(reader)

# add_suite(<module or class> [<label>...])
function(add_suite name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS "${ARGN}"
                       ENVIRONMENT "VKSQUARE_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

add_suite(cli any-driver)
add_suite(gpu.AnyDriver any-driver)
add_suite(kernels.AnyDriver any-driver)
add_suite(examples.AnyDriver any-driver)
add_suite(bench.AnyDriver any-driver)
add_suite(reader)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

add_subdirectory(strict)

add_suite(strict)
add_suite(profiles)
add_suite(gpu.Strict)
add_suite(kernels.Strict)
add_suite(examples.Strict slow)
add_suite(bench.Strict)
add_suite(shaders slow)
add_suite(faults slow)
add_suite(kernels.Faults slow)
add_suite(mutation mutation)
add_suite(build slow project)
add_suite(add_shader slow project)
add_suite(reuse slow project)
add_suite(lesson project)
add_suite(run project)
add_suite(docs)

# The longest goes first, so that the others share the second core.
set_tests_properties(mutation PROPERTIES COST 100)
