// The vksquare command: reads numbers, has main.c square them, and prints the squares.

#define VKSQUARE_NO_MAIN
#include "main.c"

#include "square.spv.h" // made from shaders/square.comp by the build; defines SQUARE_SHADER
#include "version.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

// A batch this small stays in the CPU's cache, and any length of input needs the same memory.
enum { BATCH = 65536, LARGEST_INPUT = 46340, TOKEN_SIZE = 32 };
enum { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 };

static const char VERSION[] = "vksquare " VKSQUARE_VERSION "\n";
static const char NOT_A_NUMBER[] = "is not a whole decimal number";
static const char HELP[] =
    "Usage: vksquare [OPTION]... [NUMBER... | -]\n"
    "Square integers from -46340 to 46340 with Vulkan, and print one a line.\n"
    "With -, read them from standard input. With none, show 0 to 9 and their squares.\n"
    "Separate numbers with white space, semicolons, or a comma and a space.\n\n"
    "  --device N|NAME  use the device with this index, or with this in its name\n"
    "  --staged         copy the numbers through the device's own memory\n"
    "  --list           describe the devices\n"
    "  --help           print this text\n"
    "  --version        print the version\n\n"
    "Exit status: 0 success, 1 Vulkan or I/O failure, 2 bad usage or input.\n";

// Numbers come from a file or, where that is NULL, from a list of arguments that ends in NULL.
typedef struct Reader {
    FILE *file;
    char **arguments;
    const char *next, *end; // the bytes in hand
    uint64_t line_breaks;
    const char *problem; // why the token was refused
    size_t length;
    uint8_t token[TOKEN_SIZE];
    char buffer[16384];
} Reader;

// The next byte, or EOF. It keeps its own buffer because getc locks the file for every byte.
static int32_t peek(Reader *reader) {
    if (reader->next == reader->end && reader->file) {
        bool first = !reader->next;
        size_t size = fread(reader->buffer, 1, sizeof reader->buffer, reader->file);
        bool has_bom = first && size >= 3 && memcmp(reader->buffer, "\xEF\xBB\xBF", 3) == 0;
        reader->next = reader->buffer + (has_bom ? 3 : 0);
        reader->end = reader->buffer + size;
    } else if (reader->next == reader->end && reader->arguments && *reader->arguments) {
        reader->next = *reader->arguments++;
        reader->end = reader->next + strlen(reader->next) + 1; // its NUL parts it from the next
    }
    return reader->next == reader->end ? EOF : (uint8_t)*reader->next;
}

// Stops when the token is full, so that an endless one is refused and not read for ever.
static bool read_token(Reader *reader) {
    for (reader->length = 0; reader->length < TOKEN_SIZE;) {
        int32_t c = peek(reader);
        if (c == EOF) // a read error may have cut the token short
            return reader->length > 0 && !ferror(reader->file);
        bool separator = c == ' ' || (c >= '\t' && c <= '\r') || c == ';' || (!c && !reader->file);
        if (separator && reader->length > 0)
            break;
        reader->next++;
        if (c == '\n' || (c == '\r' && peek(reader) != '\n'))
            reader->line_breaks++;
        // A comma just before a digit could be part of a number, so it stays in the token.
        if (!separator && (c != ',' || isdigit(peek(reader))))
            reader->token[reader->length++] = (uint8_t)c;
        else if (reader->length > 0)
            break;
    }
    return true;
}

// Returns false at the end of the input, and at the first problem.
static bool read_number(Reader *reader, int32_t *number) {
    if (!read_token(reader))
        return false;
    const uint8_t *token = reader->token;
    size_t first = token[0] == '-' || token[0] == '+' ? 1 : 0;
    size_t i = first;
    int32_t value = 0;
    for (; i < reader->length && token[i] >= '0' && token[i] <= '9'; i++)
        if (value <= LARGEST_INPUT) // stop growing before it can overflow
            value = value * 10 + (token[i] - '0');
    *number = token[0] == '-' ? -value : value;

    bool whole = i == reader->length && i > first;
    if (whole && value > LARGEST_INPUT)
        reader->problem = "is out of range: a square fits in 32 bits only from -46340 to 46340";
    else if (whole)
        reader->problem = i < TOKEN_SIZE ? NULL : "is too long for a number";
    else if (memchr(token, '\0', reader->length) || token[0] >= 0xFE) // as a UTF-16 BOM starts
        reader->problem = "has a NUL byte or is UTF-16: save the numbers as UTF-8 text";
    else if (i < reader->length && token[i] == ',')
        reader->problem = "is ambiguous: write 1000 for one number, and \"1, 2\" for two";
    else
        reader->problem = NOT_A_NUMBER;
    return !reader->problem;
}

// Bytes that would be invisible, or would upset a terminal, are shown in hex.
static int32_t report_token(const Reader *reader) {
    fprintf(stderr, reader->file ? "vksquare: line %" PRIu64 ": \"" : "vksquare: \"",
            reader->line_breaks + 1);
    for (size_t i = 0; i < reader->length; i++)
        fprintf(stderr, isprint(reader->token[i]) ? "%c" : "\\x%02X", reader->token[i]);
    fprintf(stderr, "%s\" %s\n", reader->length == TOKEN_SIZE ? "..." : "", reader->problem);
    if (!reader->file && reader->problem == NOT_A_NUMBER)
        fputs("  To read a file, give - alone: vksquare - < FILE\n", stderr);
    return STATUS_BAD_INPUT;
}

// By hand, because printf would take longer than everything else put together.
static void print_number(int32_t number) {
    char text[sizeof "-2147483648"];
    size_t start = sizeof text;
    text[--start] = '\n';
    for (int64_t rest = llabs(number); rest > 0 || start == sizeof text - 1; rest /= 10)
        text[--start] = (char)('0' + rest % 10);
    if (number < 0)
        text[--start] = '-';
    fwrite(text + start, 1, sizeof text - start, stdout);
}

// A full disk shows up here, and not in the call that ran into it.
static int32_t flush_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return STATUS_OK;
    perror("vksquare: cannot write the output");
    return STATUS_FAILED;
}

// Every number before a bad one is squared and printed, wherever the batches happen to end.
static int32_t square_all(Gpu *gpu, Reader *reader) {
    for (uint32_t count = BATCH; count == BATCH;) {
        count = 0;
        while (count < BATCH && read_number(reader, (int32_t *)gpu->input[0] + count))
            count++;
        if (reader->file && ferror(reader->file)) {
            perror("vksquare: cannot read the input");
            return STATUS_FAILED;
        }
        if (gpu_run(gpu, count, NULL) != VK_SUCCESS)
            return STATUS_FAILED;
        for (uint32_t i = 0; i < count; i++)
            print_number(((int32_t *)gpu->output)[i]);
        if (flush_output() != STATUS_OK)
            return STATUS_FAILED;
    }
    return reader->problem ? report_token(reader) : STATUS_OK;
}

static int32_t square_ten(Gpu *gpu) {
    int32_t *rows[] = {(int32_t *)gpu->input[0], (int32_t *)gpu->output};
    for (int32_t i = 0; i < 10; i++)
        rows[0][i] = i;
    if (gpu_run(gpu, 10, NULL) != VK_SUCCESS)
        return STATUS_FAILED;
    for (int32_t row = 0; row < 2; row++) {
        fputs(row == 0 ? "input: " : "output:", stdout);
        for (int32_t i = 0; i < 10; i++)
            printf(i < 9 ? " %d" : " %d\n", rows[row][i]);
    }
    return flush_output();
}

static VkResult list_devices(Gpu *gpu) {
    TRY(create_instance(gpu));
    for (uint32_t i = 0; i < gpu->found_count; i++) {
        GpuInfo info = describe_device(gpu->found[i]);
        uint32_t version = info.properties.apiVersion;
        printf("%u: %s (%s)\n   Vulkan: %u.%u.%u\n", i, info.properties.deviceName, info.kind,
               VK_VERSION_MAJOR(version), VK_VERSION_MINOR(version), VK_VERSION_PATCH(version));
        fputs("   compute queue family: ", stdout);
        printf(info.family < 0 ? "none\n" : "%d\n", info.family);
        printf("   shared memory: %u bytes\n", info.properties.limits.maxComputeSharedMemorySize);
        for (uint32_t h = 0; h < info.memory.memoryHeapCount; h++) {
            VkMemoryHeap heap = info.memory.memoryHeaps[h];
            printf("   heap %u: %" PRIu64 " MiB, %s\n", h, heap.size >> 20,
                   heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT ? "device-local" : "host");
        }
    }
    return VK_SUCCESS;
}

static int32_t explain_failure(VkResult result) {
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED)
        fputs("  Install your GPU's Vulkan driver (macOS: MoltenVK), or lavapipe to use the CPU\n"
              "  (Debian, Ubuntu: mesa-vulkan-drivers).\n",
              stderr);
    return result == GPU_REFUSED ? STATUS_BAD_INPUT : STATUS_FAILED;
}

// With no config, lists the devices. With no reader, squares 0 to 9.
static int32_t run(const GpuConfig *config, Reader *reader) {
    Gpu gpu = {.instance = VK_NULL_HANDLE};
    VkResult result = config ? gpu_open(&gpu, config) : list_devices(&gpu);
    int32_t status = result == VK_SUCCESS ? flush_output() : explain_failure(result);
    if (result == VK_SUCCESS && config) {
        fprintf(stderr, "device: %s (%s)\n", gpu.info.properties.deviceName, gpu.info.kind);
        status = reader ? square_all(&gpu, reader) : square_ten(&gpu);
    }
    gpu_close(&gpu);
    return status;
}

static int32_t bad_usage(const char *argument, const char *problem) {
    fprintf(stderr, "vksquare: \"%s\" %s; see vksquare --help\n", argument, problem);
    return STATUS_BAD_INPUT;
}

int main(int argc, char **argv) {
    GpuConfig config = {.shader = SQUARE_SHADER, .input_count = 1, .capacity = BATCH};
    bool list = false;
    int32_t count = 0; // of the arguments that are not options; they move to the front of argv
    for (int32_t i = 1; i < argc; i++) {
        const char *argument = argv[i];
        if (strcmp(argument, "--help") == 0 || strcmp(argument, "--version") == 0) {
            fputs(strcmp(argument, "--help") == 0 ? HELP : VERSION, stdout);
            return flush_output();
        }
        if (strcmp(argument, "--list") == 0)
            list = true;
        else if (strcmp(argument, "--staged") == 0)
            config.staged = true;
        else if (strcmp(argument, "--device") == 0 && (i + 1 == argc || !*argv[i + 1]))
            return bad_usage(argument, "needs an index or part of a name");
        else if (strcmp(argument, "--device") == 0)
            config.device = argv[++i];
        else if (argument[0] == '-' && (argument[1] == '-' || isalpha((uint8_t)argument[1])))
            return bad_usage(argument, "is not an option");
        else
            argv[count++] = argv[i];
    }
    argv[count] = NULL;
    if (list)
        return count == 0 ? run(NULL, NULL) : bad_usage("--list", "takes no numbers");

    bool from_stdin = count == 1 && strcmp(argv[0], "-") == 0;
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY); // or a 0x1A byte would end the input without a word
#endif
    Reader reader = {.file = from_stdin ? stdin : NULL, .arguments = argv};
    // Arguments can be read twice, so a mistake in any of them stops the run before it starts.
    Reader trial = reader;
    for (int32_t number; !from_stdin && read_number(&trial, &number);)
        continue;
    return trial.problem ? report_token(&trial) : run(&config, count > 0 ? &reader : NULL);
}
