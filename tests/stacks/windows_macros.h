// Put before every source file, to catch a name that the Windows SDK takes for a macro.
#ifdef _WIN32
#include <windows.h> // near, far, min, max, IN, OUT, ERROR, interface and many more
#else
#define near
#define far
#define IN
#define OUT
#define ERROR 0
#define interface struct
#endif

// Microsoft's rpcndr.h has these too. That of mingw-w64 leaves the first out.
#undef hyper
#define small char
#define hyper long long
