#include "squares.h"

#define VKSQUARE_NO_MAIN
#include "../main.c"

#include "arguments.h"
#include "devices.h"
#include "output.h"
#include "reader/reader.h"
#include "shader.h"

// A batch this small stays in the CPU's cache, and any length of input needs the same memory.
enum { BATCH_SIZE = 65536 };

typedef struct Batch {
    Gpu gpu;
    uint32_t count; // numbers that wait in the input buffer
    Status status;  // of the device and the output
} Batch;

// An input, and the batch to answer when it pauses.
typedef struct Stream {
    Input *input;
    Batch *batch;
} Stream;

static Status open_gpu(Gpu *gpu, const Options *options) {
    GpuConfig config = {.capacity = BATCH_SIZE};
    choose_device(&config, options);
    Status status = use_checked_shader(&config, options->demo);
    return status == STATUS_OK ? name_device(gpu, gpu_open(gpu, &config)) : status;
}

// Squares and prints the numbers in hand.
static void answer(Batch *batch) {
    if (batch->count == 0 || batch->status != STATUS_OK)
        return;
    if (gpu_run(&batch->gpu, batch->count, NULL) == VK_SUCCESS) {
        print_numbers(batch->gpu.output, batch->count);
        batch->status = flush_output();
    } else {
        batch->status = STATUS_FAILED;
    }
    batch->count = 0;
}

// Every number before a bad one is squared and printed, wherever the batches happen to end.
static Status square_all(Batch *batch, Source source, Origin origin) {
    Reader reader;
    reader_start(&reader, source, origin);
    int32_t *numbers = batch->gpu.input[0];
    int32_t number;
    while (batch->status == STATUS_OK && reader_next(&reader, &number)) {
        numbers[batch->count++] = number;
        if (batch->count == BATCH_SIZE)
            answer(batch);
    }
    answer(batch);
    if (batch->status != STATUS_OK || !reader.problem)
        return batch->status;
    reader_print_problem(&reader);
    return STATUS_BAD_INPUT;
}

Status square_arguments(const Options *options) {
    Batch batch = {.status = STATUS_OK};
    Arguments arguments = {.words = options->operands};
    Status status = open_gpu(&batch.gpu, options);
    if (status == STATUS_OK)
        status = square_all(&batch, arguments_source(&arguments), FROM_ARGUMENTS);
    gpu_close(&batch.gpu);
    return status;
}

// A writer that has paused may be waiting for our answer, so it gets that before we wait for it.
static int32_t read_stream(void *context, uint8_t *bytes, int32_t capacity) {
    Stream *stream = context;
    if (stream->batch->count > 0 && input_has_paused(stream->input))
        answer(stream->batch);
    return stream->batch->status == STATUS_OK ? input_read(stream->input, bytes, capacity) : -1;
}

Status square_input(const Options *options, Input *input) {
    Batch batch = {.status = STATUS_OK};
    Stream stream = {.input = input, .batch = &batch};
    Source source = {.read = read_stream, .context = &stream};
    Status status = open_gpu(&batch.gpu, options);
    if (status == STATUS_OK)
        status = square_all(&batch, source, FROM_FILE);
    gpu_close(&batch.gpu);
    if (status != STATUS_OK || input->error == 0)
        return status;
    fprintf(stderr, "vksquare: cannot read the input: %s\n", strerror(input->error));
    return STATUS_FAILED;
}
