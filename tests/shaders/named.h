// The shaders that test_shaders.py has listed in shaders.h, by name.

typedef struct NamedShader {
    const char *name;
    GpuShader shader;
} NamedShader;

#include "shaders.h"

static GpuShader shader_named(const char *name) {
    size_t i = 0;
    while (i + 1 < sizeof SHADERS / sizeof SHADERS[0] && strcmp(SHADERS[i].name, name) != 0)
        i++;
    return SHADERS[i].shader;
}
