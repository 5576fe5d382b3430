# The licence and the version, for `cmake --install` and `cpack`. The top CMakeLists.txt includes this.
install(FILES LICENSE DESTINATION share/doc/vksquare)
file(STRINGS src/main.c version_line REGEX "\"vksquare [0-9.]+\"")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" CPACK_PACKAGE_VERSION "${version_line}")
set(CPACK_GENERATOR TGZ)
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "/build/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
