set(cli "${PROJECT_SOURCE_DIR}/src/cli")
file(GLOB reader CONFIGURE_DEPENDS "${cli}/reader/*.c")
add_executable(reader-echo echo.c "${cli}/input.c" "${cli}/output.c" ${reader})
