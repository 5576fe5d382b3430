set(reader ambiguity.c excerpt.c input.c number.c output.c reader.c syntax.c text.c titles.c)
list(TRANSFORM reader PREPEND "${PROJECT_SOURCE_DIR}/src/")
add_executable(reader-echo echo.c ${reader})
