set(sources copies.c features.c large_copies.c log.c main.c memory.c order.c random.c refusals.c
            shaders.c timing.c transfers.c)
add_executable(stream-cases ${sources})

# To define a case is to register it.
set(cases "")
foreach(source IN LISTS sources)
  file(STRINGS ${source} definitions REGEX "^void [a-z0-9_]+\\(void\\) {$")
  string(REGEX REPLACE "void ([a-z0-9_]+)[^;]*;?" "LISTED(\\1)\n" definitions "${definitions}")
  string(APPEND cases "${definitions}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
file(GENERATE OUTPUT case_list.h CONTENT "${cases}")
target_include_directories(stream-cases PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

target_link_libraries(stream-cases PRIVATE vksquare::gpu)
foreach(name step bias reverse grid settings many overrun)
  vksquare_add_shader(stream-cases ${name}.comp)
endforeach()
vksquare_add_shader(stream-cases types.comp NAME bytes DEFINES TYPE=uint8_t CONSTANT=uint8_t)
vksquare_add_shader(stream-cases types.comp NAME shorts DEFINES TYPE=int16_t CONSTANT=int16_t)
vksquare_add_shader(stream-cases types.comp NAME halves DEFINES TYPE=float16_t CONSTANT=int)
vksquare_add_shader(stream-cases types.comp NAME doubles DEFINES TYPE=double CONSTANT=double)
vksquare_add_shader(stream-cases types.comp NAME packed DEFINES TYPE=vec3 CONSTANT=float)
vksquare_add_shader(stream-cases types.comp NAME longs
                    DEFINES TYPE=int64_t CONSTANT=int64_t SUBGROUPS)
foreach(place in_buffer in_shared)
  vksquare_add_shader(stream-cases add.comp NAME add_${place} DEFINES PLACE=${place})
endforeach()
