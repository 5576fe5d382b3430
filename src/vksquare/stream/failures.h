// Reports a failure, passes it up to the public function that was called, and keeps it for
// gpu_wait.

// Has the compiler check our formats, as it does printf's. MinGW has two dialects of those.
#if defined(__MINGW_PRINTF_FORMAT)
#define VKSQ_PRINTF_LIKE __attribute__((format(__MINGW_PRINTF_FORMAT, 2, 3)))
#elif defined(__GNUC__) || defined(__clang__)
#define VKSQ_PRINTF_LIKE __attribute__((format(__printf__, 2, 3)))
#else
#define VKSQ_PRINTF_LIKE
#endif

// A failure is reported once, where it happens.
VKSQ_PRINTF_LIKE static VkResult vksq_report(VkResult result, const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    VKSQUARE_LOG(result, text);
    return result;
}

static const char *vksq_name_of_failure(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST: return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_MEMORY_MAP_FAILED: return "VK_ERROR_MEMORY_MAP_FAILED";
    case VK_ERROR_LAYER_NOT_PRESENT: return "VK_ERROR_LAYER_NOT_PRESENT";
    case VK_ERROR_EXTENSION_NOT_PRESENT: return "VK_ERROR_EXTENSION_NOT_PRESENT";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "VK_ERROR_FEATURE_NOT_PRESENT";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "VK_ERROR_INCOMPATIBLE_DRIVER";
    case VK_ERROR_TOO_MANY_OBJECTS: return "VK_ERROR_TOO_MANY_OBJECTS";
    case VK_ERROR_UNKNOWN: return "VK_ERROR_UNKNOWN";
    default: return "another VkResult";
    }
}

// Only negative results are errors: VK_INCOMPLETE, for one, just says that a list was cut short.
static VkResult vksq_check_call(VkResult result, const char *call) {
    if (result >= 0)
        return VK_SUCCESS;
    int length = (int)strcspn(call, "("); // the function's name, without its arguments
    vksq_report(result, "%.*s failed: %s (%d)", length, call, vksq_name_of_failure(result), result);
    return result;
}

// VKSQ_TRY returns from the function if a call fails. VKSQ_VK_CHECK reports one of Vulkan's own
// calls by name, and VKSQ_VK_TRY does both.
#define VKSQ_TRY(call)                                                                             \
    do {                                                                                           \
        VkResult vksq_result = (call);                                                             \
        if (vksq_result != VK_SUCCESS)                                                             \
            return vksq_result;                                                                    \
    } while (0)
#define VKSQ_VK_CHECK(call) vksq_check_call(call, #call)
#define VKSQ_VK_TRY(call) VKSQ_TRY(vksq_check_call(call, #call))

// VKSQ_REFUSE says why we turn a request down, and returns from the function.
#define VKSQ_REFUSE(...)                                                                           \
    do {                                                                                           \
        vksq_report(GPU_REFUSED, __VA_ARGS__);                                                     \
        return GPU_REFUSED;                                                                        \
    } while (0)

// Drivers do not check their limits. To go beyond one is undefined behaviour: it may work here, and
// give garbage on the next GPU.
static VkResult vksq_check_limit(const char *name, uint64_t limit, uint64_t needed,
                                 const char *user) {
    if (needed > limit)
        VKSQ_REFUSE("the device's %s is %" PRIu64 ", but %" PRIu64 " is needed for %s", name, limit,
                    needed, user);
    return VK_SUCCESS;
}

// The functions that a program calls keep a failure for gpu_wait. After a refusal, the commands
// before it still run. Any other result that gets this far ends the stream.
static void vksq_keep_failure(GpuStream *stream, VkResult result) {
    bool is_fatal = result != VK_SUCCESS && result != GPU_REFUSED;
    if (is_fatal || stream->failure == VK_SUCCESS)
        stream->failure = result;
    stream->has_ended |= is_fatal;
}

// A failure to make an array or a kernel harms nothing that exists, so the stream goes on.
static void vksq_keep_mild_failure(GpuStream *stream, VkResult result) {
    if (result == VK_ERROR_DEVICE_LOST)
        vksq_keep_failure(stream, result);
    else if (stream->failure == VK_SUCCESS)
        stream->failure = result;
}

// While a failure waits to be returned, every request is turned down in silence.
static VkResult vksq_check_stream(const GpuStream *stream) {
    if (stream->failure != VK_SUCCESS)
        return GPU_REFUSED;
    if (!stream->stand_in) // the last thing that gpu_connect must make
        VKSQ_REFUSE("the stream is not connected");
    return VK_SUCCESS;
}
