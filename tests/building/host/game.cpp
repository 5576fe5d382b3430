#include <cstdint>
#include <cstdio>

extern "C" const char *engine_square(int32_t *number, size_t size);

int main() {
    int32_t number = -12;
    const char *first = engine_square(&number, sizeof number);
    std::printf("%s %d %s\n", first, number, engine_square(&number, 0));
}
