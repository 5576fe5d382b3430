find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(FATAL_ERROR "The tests need Python 3.10 or later. Install python3.")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(walk-cases walk_cases.c)
target_link_libraries(walk-cases PRIVATE vksquare::gpu)
foreach(shader ../shaders/square.comp mix.comp iota.comp)
  vksquare_add_shader(walk-cases ${shader})
endforeach()

add_executable(reader-echo reader/echo.c)
target_link_libraries(reader-echo PRIVATE Vulkan::Vulkan)
vksquare_add_shader(reader-echo ../shaders/square.comp)

# add_suite(<module or class> [<label>...])
function(add_suite name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS "${ARGN}"
                       ENVIRONMENT "VKSQUARE_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

add_suite(cli any-driver)
add_suite(walk.AnyDriver any-driver)
add_suite(bench.AnyDriver any-driver)
add_suite(reader)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

add_subdirectory(strict)
add_executable(strict-cases strict_cases.c)
target_link_libraries(strict-cases PRIVATE vksquare::gpu)
vksquare_add_shader(strict-cases ../shaders/square.comp)

add_suite(strict)
add_suite(profiles)
add_suite(walk.Strict)
add_suite(bench.Strict)
add_suite(faults slow)
add_suite(mutation mutation)
