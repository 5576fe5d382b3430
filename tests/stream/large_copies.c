// Copies that are large enough for the library's own shader, or to be cut at their ragged ends.

#include "fixture.h"

enum { ROOM = 5 << 20, ARRAYS = 3 }; // the bytes of each. The last is a host array

static uint64_t seed = 1;

static size_t below(size_t limit) {
    return random_below(&seed, limit);
}

// Mostly one that can be bound, and otherwise a multiple of 16, of 4 or of nothing.
static size_t random_offset(size_t size) {
    const size_t steps[] = {256, 256, 256, 256, 256, 16, 4, 1};
    size_t step = steps[below(8)];
    return below((ROOM - size) / step + 1) * step;
}

static void random_copy(GpuArray **arrays, uint8_t **bytes, uint8_t *back) {
    const size_t least[] = {1, VKSQ_LARGE_COPY - 8, VKSQ_LARGE_COPY, 2 << 20};
    size_t size = least[below(4)] + below(below(2) ? 20 : 300000);
    size_t to = below(5) / 2, from = below(2) ? !to : below(ARRAYS);
    size_t to_offset = random_offset(size), from_offset = random_offset(size);
    if (below(4) == 0) // out by the same amount
        from_offset = to_offset;
    if (to == from && to_offset < from_offset + size && from_offset < to_offset + size)
        return;
    GpuArray target = gpu_slice(arrays[to], to_offset, ROOM - to_offset);
    GpuArray source = gpu_slice(arrays[from], from_offset, size);
    const Calls before = calls;
    gpu_copy(&stream, &target, &source, size);
    uint32_t batches = 1 + calls.submits - before.submits; // lavapipe would forgive a full pool
    EXPECT(calls.dispatches - before.dispatches <= batches * VKSQ_BATCH);
    memcpy(bytes[to] + to_offset, bytes[from] + from_offset, size);
    if (below(2))
        return;
    // Half of the time we look at its end now, before a later copy can cover a mistake up.
    size_t end = to_offset + size + 16 < ROOM ? to_offset + size + 16 : ROOM;
    GpuArray last = gpu_slice(arrays[to], end > 64 ? end - 64 : 0, end > 64 ? 64 : end);
    OK(gpu_read(&stream, back, &last, last.size));
    EXPECT(memcmp(back, bytes[to] + last.offset, last.size) == 0);
}

// A CPU gets the shader too here. Two rounds have limits so low that a copy takes many pieces.
void random_copies(void) {
    if (!stream.copier)
        vksq_make_copier(&stream);
    GpuArray *arrays[ARRAYS];
    uint8_t *bytes[ARRAYS], *back = malloc(ROOM);
    for (uint32_t i = 0; i < ARRAYS; i++) {
        arrays[i] = (i < 2 ? gpu_device_array : gpu_host_array)(&stream, ROOM);
        bytes[i] = malloc(ROOM);
    }
    VkPhysicalDeviceLimits *limits = &stream.gpu.info.properties.limits;
    for (uint32_t round = 0; round < 3; round++) {
        limits->maxStorageBufferRange = round == 1 ? 100001 : 1 << 27;
        limits->maxComputeWorkGroupCount[0] = round == 2 ? 3 : 65535;
        for (uint32_t i = 0; i < ARRAYS; i++) {
            for (size_t k = 0; k < ROOM; k++)
                bytes[i][k] = (uint8_t)below(256);
            gpu_write(&stream, arrays[i], bytes[i], ROOM);
        }
        calls.dispatches = 0;
        for (uint32_t i = 0; i < 150; i++)
            random_copy(arrays, bytes, back);
        EXPECT(calls.dispatches > (round == 2 ? 2 * VKSQ_BATCH : 10));
        for (uint32_t i = 0; i < ARRAYS; i++) {
            OK(gpu_read(&stream, back, arrays[i], ROOM));
            EXPECT(memcmp(back, bytes[i], ROOM) == 0);
        }
    }
    for (uint32_t i = 0; i < ARRAYS; i++)
        free(bytes[i]);
    free(back);
}

// It is more than every device can bind. Prints how many dispatches it took.
void copy_beyond_the_range(void) {
    const size_t size = (1 << 27) + 4099;
    GpuArray *from = gpu_device_array(&stream, size), *to = gpu_device_array(&stream, size + 1);
    char sent[8192], back[sizeof sent + 1] = {1};
    memset(sent, 7, sizeof sent);
    GpuArray ends[] = {gpu_slice(from, size - sizeof sent, sizeof sent),
                       gpu_slice(to, size - sizeof sent, sizeof back)};
    gpu_write(&stream, &ends[0], sent, sizeof sent);
    OK(gpu_wait(&stream));
    calls = (Calls){0};
    gpu_profile(&stream, true);
    gpu_copy(&stream, to, from, size);
    EXPECT(calls.barriers == 0 && calls.timestamps == 0);
    OK(gpu_read(&stream, back, &ends[1], sizeof back));
    EXPECT(memcmp(sent, back, sizeof sent) == 0 && back[sizeof sent] == 0);
    printf("%u\n", calls.dispatches);
}

// Prints how many dispatches one large copy took.
void one_large_copy(void) {
    GpuArray *host = counting(VKSQ_LARGE_COPY / 4, 1);
    GpuArray *from = gpu_device_array(&stream, host->size);
    GpuArray *to = gpu_device_array(&stream, host->size);
    gpu_copy(&stream, from, host, host->size);
    gpu_zero(&stream, host);
    gpu_copy(&stream, to, from, 4);
    gpu_copy(&stream, to, from, host->size);
    gpu_copy(&stream, host, to, host->size);
    OK(gpu_wait(&stream));
    for (uint32_t i = 0; i < host->size / 4; i++)
        EXPECT(word(host, i) == i + 1);
    printf("%u\n", calls.dispatches);
}

// Both of its ends are ragged.
void large_zeroing(void) {
    const uint32_t count = (4 << 20) + 11;
    GpuArray *array = counting(count, 1);
    GpuArray inner = gpu_slice(array, 4, array->size - 8);
    gpu_zero(&stream, &inner);
    OK(gpu_wait(&stream));
    for (uint32_t i = 0; i < count; i++)
        EXPECT(word(array, i) == (i == 0 || i == count - 1 ? i + 1 : 0));
}
