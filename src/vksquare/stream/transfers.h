// Moves bytes between an array and the caller's memory.

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { VKSQ_SMALL_WRITE = 4096 }; // a write of up to this many bytes may skip the staging

// An ordinary store first fetches the cache line that it is about to overwrite. memcpy avoids that
// only in one very large copy, and ours come in pieces, so on x86 we ask for streaming stores. They
// need an aligned target. Taking four pages at once, and the next four early, keeps memory busy.
// But they bypass the cache, where a small transfer would fit and be ready for its next use.
static void vksq_copy_piece(char *to, const char *from, size_t size, bool bypass_cache) {
    size_t done = 0;
#ifdef __SSE2__
    const size_t line = 64, page = 4096, block = 4 * page;
    if (bypass_cache && size >= 4 * block) {
        done = line - (uintptr_t)to % line;
        memcpy(to, from, done);
        for (; size - done >= 2 * block; done += block) {
            for (size_t start = done; start < done + page; start += line) {
                for (size_t i = start; i < done + block; i += page) {
                    _mm_prefetch(from + i + block, _MM_HINT_T0);
                    for (size_t k = i; k < i + line; k += sizeof(__m128i))
                        _mm_stream_si128((__m128i *)(to + k),
                                         _mm_loadu_si128((const __m128i *)(from + k)));
                }
            }
        }
        _mm_sfence(); // or later stores could overtake these
    }
#else
    (void)bypass_cache;
#endif
    memcpy(to + done, from + done, size - done);
}

static void vksq_record_copy(const GpuStream *stream, const GpuArray *to, const GpuArray *from,
                             size_t size) {
    // No cut can align both sides, unless they are out by the same amount.
    size_t large = to->offset % 16 == from->offset % 16 ? (size_t)VKSQ_CUT_COPY : SIZE_MAX;
    for (size_t done = 0, part; done < size; done += part) {
        part = vksq_next_part(to->offset + done, size - done, large);
        VkBufferCopy region = {from->offset + done, to->offset + done, part};
        vkCmdCopyBuffer(stream->commands, from->storage->buffer, to->storage->buffer, 1, &region);
    }
}

static VkResult vksq_check_transfer(const GpuStream *stream, const GpuArray *array,
                                    const void *memory, size_t size, const char *user) {
    VKSQ_TRY(vksq_check_operand(stream, array, user));
    if (size > array->size)
        VKSQ_REFUSE("%s: %zu bytes are asked for, but the array has %zu", user, size, array->size);
    if (size > 0 && !memory)
        VKSQ_REFUSE("%s: the pointer is NULL", user);
    return VK_SUCCESS;
}

// The device cannot reach the caller's memory. So the bytes pass through the two staging buffers,
// a piece at a time: the host copies one piece while the device copies another. This begins the
// command that moves the next piece of the `left` bytes, and sets its place in staging.
static VkResult vksq_begin_piece(GpuStream *stream, VksqAccess access, size_t left,
                                 GpuArray *piece) {
    size_t size = left < VKSQ_STAGING_SIZE ? left : (size_t)VKSQ_STAGING_SIZE;
    VKSQ_TRY(vksq_begin_command(stream, &access, 1, size));
    const GpuArray *staging = stream->batches[stream->current].staging;
    GpuArray place = {.data = (char *)staging->data + stream->staged,
                      .size = size,
                      .storage = staging->storage,
                      .offset = stream->staged};
    *piece = place;
    stream->staged += (size + 15) / 16 * 16; // aligned copies are the faster ones
    return VK_SUCCESS;
}

static VkResult vksq_queue_write(GpuStream *stream, GpuArray *to, const char *from, size_t size) {
    VKSQ_TRY(vksq_check_transfer(stream, to, from, size, "gpu_write"));
    VksqAccess access = {.array = to, .writes = true};
    // A few whole words can travel in the command buffer itself, which is quicker than a copy.
    if (size > 0 && size <= VKSQ_SMALL_WRITE && size % 4 == 0 && to->offset % 4 == 0) {
        VKSQ_TRY(vksq_begin_command(stream, &access, 1, 0));
        vkCmdUpdateBuffer(stream->commands, to->storage->buffer, to->offset, size, from);
        return VK_SUCCESS;
    }
    GpuArray piece;
    for (size_t done = 0; done < size; done += piece.size) {
        VKSQ_TRY(vksq_begin_piece(stream, access, size - done, &piece));
        vksq_copy_piece((char *)piece.data, from + done, piece.size, size > VKSQ_STAGING_SIZE);
        GpuArray target = gpu_slice(to, done, piece.size);
        vksq_record_copy(stream, &target, &piece, piece.size);
    }
    return VK_SUCCESS;
}

static inline void gpu_write(GpuStream *stream, GpuArray *to, const void *from, size_t size) {
    vksq_keep_failure(stream, vksq_queue_write(stream, to, (const char *)from, size));
}

static VkResult vksq_queue_read(GpuStream *stream, char *to, GpuArray *from, size_t size) {
    VKSQ_TRY(vksq_check_transfer(stream, from, to, size, "gpu_read"));
    if (from->data && size > 0) { // a host array needs no staging, and may even be the target too
        VKSQ_TRY(vksq_finish_commands(stream));
        memmove(to, from->data, size);
        return VK_SUCCESS;
    }
    VksqAccess access = {.array = from, .writes = false};
    bool is_large = size >= 8 << 20; // more than for a write, as the host uses these bytes next
    GpuArray arrived = {.size = 0};  // the piece before this one, which ends at `done`
    for (size_t done = 0; done < size; done += arrived.size) {
        GpuArray piece;
        VKSQ_TRY(vksq_begin_piece(stream, access, size - done, &piece));
        GpuArray source = gpu_slice(from, done, piece.size);
        vksq_record_copy(stream, &piece, &source, piece.size);
        VKSQ_TRY(vksq_submit_for_host(stream));
        if (done > 0)
            vksq_copy_piece(to + done - arrived.size, (const char *)arrived.data, arrived.size,
                            is_large);
        VKSQ_TRY(vksq_finish_commands(stream));
        VKSQ_VK_TRY(vkInvalidateMappedMemoryRanges(stream->device, 1, &piece.storage->mapping));
        arrived = piece;
    }
    if (size > 0)
        vksq_copy_piece(to + size - arrived.size, (const char *)arrived.data, arrived.size,
                        is_large);
    return VK_SUCCESS;
}

static inline VkResult gpu_read(GpuStream *stream, void *to, GpuArray *from, size_t size) {
    vksq_keep_failure(stream, vksq_queue_read(stream, (char *)to, from, size));
    return gpu_wait(stream);
}
