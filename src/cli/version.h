// The version stands once, here. CMakeLists.txt reads it.
#define VKSQUARE_VERSION "1.4.0"
