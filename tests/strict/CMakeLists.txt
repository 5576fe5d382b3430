# The driver also builds alone, which is all that the script beside this file needs.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.20...3.31)
  project(strict LANGUAGES C)
  find_package(Vulkan REQUIRED)
  add_compile_options(-O1)
endif()

add_library(vksquare-strict MODULE barriers.c buffers.c chain.c commands.c device.c entry.c faults.c
            features.c images.c instance.c limits.c memory.c mirror.c objects.c physical.c
            pipelines.c profile.c queue.c spirv.c timestamps.c)
find_package(Threads REQUIRED)
target_include_directories(vksquare-strict PRIVATE ${Vulkan_INCLUDE_DIRS})
target_compile_definitions(vksquare-strict PRIVATE _GNU_SOURCE)
target_link_libraries(vksquare-strict PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# The loader unloads a driver between calls, but the count of calls must last for the whole run.
target_link_options(vksquare-strict PRIVATE LINKER:-z,nodelete)
set_target_properties(vksquare-strict PROPERTIES C_STANDARD 99 C_VISIBILITY_PRESET hidden)

file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/strict_icd.json" CONTENT [[
{
  "file_format_version": "1.0.1",
  "ICD": {"library_path": "$<TARGET_FILE:vksquare-strict>", "api_version": "1.3.0"}
}
]])

if(VKSQUARE_BUILD_TESTS)
  add_subdirectory(cases)
endif()
