// What a job may ask of a GPU. vulkan_side.c and cuda_side.cu each define these functions, so the
// same code times and checks both sides. A failure ends the program.
#ifndef BENCH_SIDE_H
#define BENCH_SIDE_H

#include "table.h"

// Words `first` to `first + count` of an allocation.
typedef struct Array {
    void *handle;
    void *data; // where the allocation is mapped, if it is in host memory
    uint32_t first, count;
} Array;

// Every kernel reads one array and writes another. `n` is the side of a plate, or else the number
// of inputs.
typedef struct Kernel {
    void (*launch)(const struct Kernel *kernel, Array from, Array to, uint32_t n);
    uint32_t x, y; // the workgroup's size
    void *handle;
    Array scratch; // for a sum
} Kernel;

typedef enum Place { ON_DEVICE, ON_HOST } Place;

Array new_array(uint32_t count, Place place); // it holds zeros
void free_array(Array array);                 // small ones are left to the end of the program

// These are queued, as a launch is. Only the last two wait.
void copy_array(Array to, Array from);
void zero_array(Array array);
void write_array(Array to, const void *from);
void read_array(void *to, Array from);
void wait_for_device(void);

// Commands in different lanes share nothing. CUDA must be told, to give each lane a stream.
void use_lane(uint32_t lane);

// Launches and waits, and adds the time: by the device's clock, if it has one.
void time_launch(const Kernel *kernel, Array from, Array to, Samples *samples);

static inline Array slice(Array array, uint32_t first, uint32_t count) {
    array.first += first;
    array.count = count;
    return array;
}

#endif
