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

add_subdirectory(demo)
add_subdirectory(stream)

# add_suite(<folder> <module or class> [<label>...])
function(add_suite folder name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v ${folder}.test_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS "${ARGN}"
                       ENVIRONMENT "VKSQUARE_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

add_suite(demo demo.AnyDriver any-driver)
add_suite(stream stream.AnyDriver any-driver)
add_suite(examples examples.AnyDriver any-driver)
add_suite(bench bench.AnyDriver any-driver)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

add_subdirectory(spirv)
add_subdirectory(strict)

add_suite(strict strict)
add_suite(demo demo.Validation)
add_suite(demo demo.Strict)
add_suite(stream stream.Strict)
add_suite(stream stream.Choice)
add_suite(stream stream.CopyShader)
add_suite(examples examples.Strict)
add_suite(examples tutorial project)
add_suite(bench bench.Strict)
add_suite(bench figures)
add_suite(spirv spirv)
add_suite(stream stream.Faults slow)
add_suite(mutation mutation mutation)
add_suite(building build slow project)
add_suite(embed add_shader project)
add_suite(building reuse slow project)
add_suite(host host project)
add_suite(embed other_builds project)
add_suite(building run project)
add_suite(docs docs)
add_suite(docs exercises project)
add_suite(docs checks project)

# The longest goes first, so that the others share the second core.
set_tests_properties(mutation PROPERTIES COST 100)
