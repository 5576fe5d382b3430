// Loads modules from files, and launches each as a line of the standard input says:
//
//   FILE INVOCATIONS [WORD]...
//
//   aBYTES     an array, whose word i starts as i    eNAME         the entry point
//   -          NULL in place of an array             0WHAT         NULL for that argument
//   cID=VALUE  a specialization constant             lLIMIT=VALUE  lowers a limit of the device
//   pNUMBER    a word of the push constants          fFEATURE      has the device lack that
//   ?          only asks gpu_supports                vID           the device's vendor
//   bBYTES     cuts the push struct to that size     wNUMBER       every word of the next array
//
// For each it prints the library's messages, what came of it, and a line with a full stop.

#include <vulkan/vulkan.h>

// Validation does not notice if what a shader only lists is left unbound, so it is counted here.
static uint32_t buffers_bound, bytes_pushed;
#define vkUpdateDescriptorSets(device, count, ...)                                                 \
    (buffers_bound += (count), vkUpdateDescriptorSets(device, count, __VA_ARGS__))
#define vkCmdPushConstants(commands, layout, stages, offset, size, values)                         \
    (bytes_pushed += (size), vkCmdPushConstants(commands, layout, stages, offset, size, values))

#define VKSQUARE_LOG(result, text) printf("says %s\n", text)
#include "vksquare/kernels.h"

#include "support/cases.h"

enum { MOST = 80, MOST_WORDS = 4096 };

typedef struct Job {
    GpuShader shader;
    GpuArray *arrays[MOST];
    GpuConstant constants[MOST];
    uint32_t push[MOST];
    uint32_t invocations, array_count, constant_count, push_count, push_cut;
    const char *fill;
    char nulls[64];
    bool only_asks;
} Job;

static uint32_t *load(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    uint32_t *words = malloc(*size ? *size : 1); // no more, so that a sanitizer sees an overrun
    EXPECT(words && fseek(file, 0, SEEK_SET) == 0 && fread(words, 1, *size, file) == *size);
    fclose(file);
    return words;
}

static GpuArray *make_array(GpuStream *stream, size_t size, const char *fill) {
    static uint32_t words[MOST_WORDS];
    for (uint32_t i = 0; i < MOST_WORDS; i++)
        words[i] = fill ? strtoul(fill, NULL, 10) : i;
    EXPECT(size <= sizeof words);
    GpuArray *array = gpu_device_array(stream, size);
    gpu_write(stream, array, words, size);
    return array;
}

static uint32_t *limit_named(GpuStream *stream, const char *name) {
    VkPhysicalDeviceLimits *max = &stream->gpu.info.properties.limits;
    if (strstr(name, "SetStorage"))
        return &max->maxDescriptorSetStorageBuffers;
    if (strstr(name, "SetUniform"))
        return &max->maxDescriptorSetUniformBuffers;
    if (strstr(name, "Storage"))
        return &max->maxPerStageDescriptorStorageBuffers;
    if (strstr(name, "Uniform"))
        return &max->maxPerStageDescriptorUniformBuffers;
    return &max->maxPerStageResources;
}

static void switch_off(GpuStream *stream, const char *feature) {
    for (VkspvFeature *row = stream->features; row->name; row++)
        if (strcmp(row->name, feature) == 0)
            row->is_on = 0;
}

static void add_word(GpuStream *stream, Job *job, const char *word) {
    uint32_t number = (uint32_t)strtoul(word + 1, NULL, 10);
    double value = strchr(word, '=') ? strtod(strchr(word, '=') + 1, NULL) : 0;
    EXPECT(job->array_count < MOST && job->constant_count < MOST && job->push_count < MOST);
    switch (word[0]) {
    case 'a':
        job->arrays[job->array_count++] = make_array(stream, number, job->fill);
        job->fill = NULL;
        break;
    case 'w': job->fill = word + 1; break;
    case 'b': job->push_cut = number; break;
    case '-': job->array_count++; break;
    case 'c': job->constants[job->constant_count++] = (GpuConstant){number, value}; break;
    case 'p': job->push[job->push_count++] = number; break;
    case 'e': job->shader.entry_point = word + 1; break;
    case '0': strncat(job->nulls, word, 16); break;
    case 'l': *limit_named(stream, word) = (uint32_t)value; break;
    case 'v': stream->gpu.info.properties.vendorID = number; break;
    case 'f': switch_off(stream, word + 1); break;
    default: job->only_asks = true; break;
    }
}

static void *unless_null(const Job *job, const char *what, const void *pointer) {
    return strstr(job->nulls, what) ? NULL : (void *)pointer;
}

// Prints which bindings the kernel takes as read or written, and the words of the last array.
static void launch(GpuStream *stream, const Job *job, GpuKernel *kernel) {
    buffers_bound = bytes_pushed = 0;
    size_t push_size = job->push_cut ? job->push_cut : job->push_count * sizeof job->push[0];
    void *push = push_size ? malloc(push_size) : NULL; // so that a sanitizer sees a read past it
    if (push)
        memcpy(push, job->push, push_size);
    gpu_launch(stream, kernel, unless_null(job, "arrays", job->arrays), job->array_count, push,
               push_size, job->invocations, 1, 1);
    free(push);
    GpuArray *last = NULL;
    for (uint32_t i = 0; i < job->array_count; i++)
        last = job->arrays[i] ? job->arrays[i] : last;
    static uint32_t words[MOST_WORDS];
    VkResult result = last ? gpu_read(stream, words, last, last->size) : gpu_wait(stream);
    if (result != VK_SUCCESS || !kernel) {
        puts(result == GPU_REFUSED ? "refused" : "failed");
        return;
    }
    printf("uses ");
    for (uint32_t i = 0; i < kernel->pipeline->shader.binding_count; i++) {
        const VkspvBinding *binding = &kernel->pipeline->shader.bindings[i];
        putchar(binding->is_written ? 'w' : (binding->views ? 'r' : '-'));
    }
    printf(", binds %u, pushes %u\ngives", buffers_bound, bytes_pushed);
    for (size_t i = 0; last && i < last->size / 4; i++)
        printf(" %u", words[i]);
    putchar('\n');
}

static void run_line(GpuStream *stream, char *line) {
    const GpuStream before = *stream;
    Job job = {.shader.name = strtok(line, " \n")};
    job.invocations = (uint32_t)strtoul(strtok(NULL, " \n"), NULL, 10);
    for (char *word = strtok(NULL, " \n"); word; word = strtok(NULL, " \n"))
        add_word(stream, &job, word);
    uint32_t *spirv = load(job.shader.name, &job.shader.spirv_size);
    job.shader.spirv = unless_null(&job, "spirv", spirv);
    job.shader.name = unless_null(&job, "name", job.shader.name);

    const GpuShader *shader = unless_null(&job, "shader", &job.shader);
    GpuKernel *kernel = NULL;
    if (job.only_asks)
        puts(gpu_supports(stream, shader) ? "supported" : "unsupported");
    else
        kernel = gpu_kernel(stream, shader, unless_null(&job, "constants", job.constants),
                            job.constant_count);
    free(spirv); // a kernel must keep no pointer into it
    if (!job.only_asks)
        launch(stream, &job, kernel);

    gpu_free_kernel(stream, kernel);
    for (uint32_t i = 0; i < job.array_count; i++)
        gpu_free_array(stream, job.arrays[i]);
    stream->gpu.info = before.gpu.info;
    memcpy(stream->features, before.features, sizeof before.features);
}

int main(void) {
    GpuStream stream;
    OK(gpu_connect(&stream, NULL));
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        run_line(&stream, line);
        puts(".");
        fflush(stdout);
    }
    gpu_disconnect(&stream);
    return 0;
}
