// Seeded random commands, on random slices, against a model on the CPU. The model also works out
// how many barriers the commands need, and there must be just so many.

#include "fixture.h"

#include "bias.spv.h"

enum { ARRAYS = 8, HOST_ARRAYS = 3, PAGE = 256 };

typedef struct Model {
    uint64_t random;
    size_t size; // of each array
    GpuKernel *step, *bias;
    GpuArray *arrays[ARRAYS];
    uint8_t *bytes[ARRAYS], *scratch;
    uint32_t read, written; // a bit for each array, since the last barrier
    uint32_t barriers;
    bool is_timing, was_timed; // the second is of the last command since a wait
    uint64_t timed;
} Model;

typedef struct Part {
    uint32_t bit;
    GpuArray slice;
    uint8_t *bytes;
} Part;

static size_t below(Model *model, size_t limit) {
    return random_below(&model->random, limit);
}

static void scramble(Model *model, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)below(model, 256);
}

// A slice of a slice.
static Part pick(Model *model, size_t size, size_t alignment) {
    size_t index = below(model, ARRAYS);
    size_t offset = below(model, (model->size - size) / alignment + 1) * alignment;
    size_t first = below(model, offset + 1);
    GpuArray outer = gpu_slice(model->arrays[index], first, model->size - first);
    return (Part){1U << index, gpu_slice(&outer, offset - first, size),
                  model->bytes[index] + offset};
}

static Part pick_apart(Model *model, const Part *other, size_t size, size_t alignment) {
    for (;;) {
        Part part = pick(model, size, alignment);
        if (part.bit != other->bit || part.bytes + size <= other->bytes ||
            other->bytes + other->slice.size <= part.bytes)
            return part;
    }
}

static void note(Model *model, uint32_t reads, uint32_t writes) {
    if ((reads & model->written) || (writes & (model->read | model->written)) || model->was_timed) {
        model->barriers++;
        model->read = model->written = 0;
    }
    model->read |= reads;
    model->written |= writes;
    model->was_timed = false;
}

// A timed launch has a barrier on each side.
static void note_launch(Model *model, uint32_t reads, uint32_t writes) {
    model->was_timed |= model->is_timing;
    note(model, reads, writes);
    model->was_timed = model->is_timing;
    model->timed += model->is_timing;
}

static void note_wait(Model *model) {
    model->read = model->written = 0;
    model->was_timed = false;
    EXPECT(model->step->launches + model->bias->launches == model->timed);
}

static void random_launch(Model *model, size_t words) {
    Part to = pick(model, 4 * words, PAGE);
    uint32_t *after = (uint32_t *)to.bytes;
    if (below(model, 3) > 0) {
        Part from = below(model, 8) > 0 ? pick_apart(model, &to, 4 * words, PAGE) : to;
        uint32_t add = (uint32_t)below(model, 1000);
        step(model->step, &from.slice, &to.slice, add);
        for (size_t i = 0; i < words; i++)
            after[i] = 3 * ((uint32_t *)from.bytes)[i] + add;
        note_launch(model, from.bit, to.bit);
    } else {
        Part settings = pick_apart(model, &to, 16, PAGE);
        GpuArray *arrays[] = {&settings.slice, &to.slice};
        gpu_launch(&stream, model->bias, arrays, 2, NULL, 0, (uint32_t)words, 1, 1);
        for (size_t i = 0; i < words; i++)
            after[i] += *(uint32_t *)settings.bytes;
        note_launch(model, settings.bit, to.bit);
    }
}

static void read_and_compare(Model *model, Part part) {
    OK(gpu_read(&stream, model->scratch, &part.slice, part.slice.size));
    EXPECT(memcmp(model->scratch, part.bytes, part.slice.size) == 0);
    if (!part.slice.data) // a host array is read in place, with no command
        note(model, part.bit, 0);
    note_wait(model);
}

// After a wait, the host may look at its arrays, and change them.
static void wait_and_use_in_place(Model *model) {
    OK(gpu_wait(&stream));
    note_wait(model);
    size_t index = below(model, HOST_ARRAYS);
    EXPECT(memcmp(model->arrays[index]->data, model->bytes[index], model->size) == 0);
    scramble(model, model->bytes[index], PAGE);
    memcpy(model->arrays[index]->data, model->bytes[index], PAGE);
}

static void random_command(Model *model) {
    size_t kind = below(model, 100);
    size_t size = 1 + below(model, model->size / 3);
    if (kind < 50) {
        random_launch(model, (size + 3) / 4);
    } else if (kind < 70) {
        Part to = pick(model, size, 1);
        Part from = pick_apart(model, &to, size, 1);
        gpu_copy(&stream, &to.slice, &from.slice, size);
        memcpy(to.bytes, from.bytes, size);
        note(model, from.bit, to.bit);
    } else if (kind < 86) {
        size_t alignment = kind % 2 ? 4 : 1; // whole words are not staged, if there are few
        size = (size + alignment - 1) / alignment * alignment;
        Part to = pick(model, size, alignment);
        scramble(model, model->scratch, size);
        gpu_write(&stream, &to.slice, model->scratch, size);
        memcpy(to.bytes, model->scratch, size);
        note(model, 0, to.bit);
    } else if (kind < 89) {
        bool on = below(model, 4) == 0;
        model->is_timing = gpu_profile(&stream, on) && on;
    } else if (kind < 96) {
        Part to = pick(model, (size + 3) / 4 * 4, 4);
        gpu_zero(&stream, &to.slice);
        memset(to.bytes, 0, to.slice.size);
        note(model, 0, to.bit);
    } else if (kind < 98) {
        gpu_submit(&stream);
    } else if (kind < 99) {
        read_and_compare(model, pick(model, size, 1));
    } else {
        wait_and_use_in_place(model);
    }
}

static void run_seed(uint64_t seed, size_t size, uint32_t command_count) {
    const GpuShader bias = BIAS_SHADER;
    Model model = {seed, size, step_kernel(), gpu_kernel(&stream, &bias, NULL, 0)};
    model.scratch = malloc(size);
    calls.barriers = 0;
    for (uint32_t i = 0; i < ARRAYS; i++) {
        model.arrays[i] = (i < HOST_ARRAYS ? gpu_host_array : gpu_device_array)(&stream, size);
        if (i >= HOST_ARRAYS)
            note(&model, 0, 1U << i); // a command zeroes it
        model.bytes[i] = malloc(size);
        scramble(&model, model.bytes[i], size);
        gpu_write(&stream, model.arrays[i], model.bytes[i], size);
        for (size_t done = 0; done < size; done += VKSQ_STAGING_SIZE)
            note(&model, 0, 1U << i); // each piece is a command
    }
    for (uint32_t i = 0; i < command_count; i++)
        random_command(&model);
    for (uint32_t i = 0; i < ARRAYS; i++) {
        read_and_compare(&model, (Part){1U << i, *model.arrays[i], model.bytes[i]});
        gpu_free_array(&stream, model.arrays[i]);
        free(model.bytes[i]);
    }
    free(model.scratch);
    EXPECT(calls.barriers == model.barriers);
    EXPECT(model.barriers > command_count / 5 && model.barriers < 2 * command_count / 3);
    EXPECT((model.timed > 0) == gpu_profile(&stream, false));
}

void random_commands(void) {
    run_seed(1, 4099, 600);
}

// For a GPU, where commands really do overlap, and longer ones the more so.
void random_commands_at_length(void) {
    for (uint64_t seed = 1; seed <= 60; seed++)
        run_seed(seed, (4096U << seed % 10) + 3, 2000);
}
