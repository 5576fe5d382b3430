// Reads STRICT_PROFILE: words with commas between them, each of which changes what is emulated.

#include <stdio.h>

#include "strict.h"

enum {
    D = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
    V = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
    C = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
    K = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    LAZY = VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT,
    AMD = VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD | VK_MEMORY_PROPERTY_DEVICE_UNCACHED_BIT_AMD,
};

// Heap 0 is the device's, heap 1 the host's, and heap 2 the host's window into the device's.
typedef struct Hardware {
    const char *word, *implies;
    uint32_t heap_mib[3];
    uint32_t atom_size, image_only_types, type_count;
    VkMemoryType types[8];
} Hardware;

// clang-format off
static const Hardware HARDWARE[] = {
    {"nvidia", "devices=discrete,large-limits", {8192, 16384, 214}, 64, 0,
     5, {{0, 1}, {D, 0}, {V|C, 1}, {V|C|K, 1}, {D|V|C, 2}}},
    {"amd", "devices=discrete,large-limits", {8192, 16384, 256}, 64, 0,
     8, {{D, 0}, {V|C, 1}, {D|V|C, 2}, {V|C|K, 1},
         {D|AMD, 0}, {V|C|AMD, 1}, {D|V|C|AMD, 2}, {V|C|K|AMD, 1}}},
    {"phone", "devices=integrated", {2048}, 256, 0, 2, {{D|V|C, 0}, {D|V|K, 0}}},
    {"apple", "devices=integrated,portability", {8192}, 16, 1U << 2,
     3, {{D, 0}, {D|V|C|K, 0}, {D|LAZY, 0}}},
    {"pi", "devices=integrated", {1024}, 256, 0, 1, {{D|V|C, 0}}},
    {"type-bits", "devices=integrated", {2048}, 64, 1U << 0, 2, {{D|V|C|K, 0}, {D|V|C|K, 0}}},
};
// clang-format on

static const FakeDevice DEVICES[] = {
    {"discrete", "Strict Discrete 4090", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, false, false},
    {"integrated", "Strict Integrated", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, false, false},
    {"virtual", "Strict Virtual", VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, false, false},
    {"cpu", "Strict Software", VK_PHYSICAL_DEVICE_TYPE_CPU, false, false},
    {"other", "Strict Other", VK_PHYSICAL_DEVICE_TYPE_OTHER, false, false},
    {"1.0", "Strict Antique", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, true, false},
    {"no-compute", "Strict Copier", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, false, true},
};

static void set_memory(Profile *profile, const Hardware *hardware) {
    VkPhysicalDeviceMemoryProperties memory = {.memoryTypeCount = hardware->type_count};
    memcpy(memory.memoryTypes, hardware->types, sizeof hardware->types);
    for (uint32_t i = 0; i < COUNT(hardware->heap_mib) && hardware->heap_mib[i]; i++) {
        memory.memoryHeaps[i].size = (VkDeviceSize)hardware->heap_mib[i] << 20;
        memory.memoryHeaps[i].flags = i == 1 ? 0 : VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
        memory.memoryHeapCount++;
    }
    profile->memory = memory;
    profile->atom_size = hardware->atom_size;
    profile->image_only_types = hardware->image_only_types;
}

static void set_devices(Profile *profile, char *list) {
    profile->device_count = 0;
    for (char *word = strsep(&list, "+"); word; word = strsep(&list, "+")) {
        size_t i = 0;
        while (i < COUNT(DEVICES) && strcmp(word, DEVICES[i].word) != 0)
            i++;
        if (i < COUNT(DEVICES) && profile->device_count < MAX_DEVICES)
            profile->devices[profile->device_count++] = DEVICES[i];
        else if (strcmp(word, "none") != 0)
            give_up("\"%s\" is not a kind of device, or is one too many", word);
    }
}

static uint32_t parse_ordinal(const char *text) {
    char *end;
    long long value = strtoll(text, &end, 10);
    if (*end || value < 1 || value > UINT32_MAX)
        give_up("\"%s\" is not a count from 1", text);
    return (uint32_t)value;
}

static void apply_option(Profile *profile, char *word) {
    const struct {
        const char *word;
        bool *flag;
    } flags[] = {
        {"minimum-limits", &profile->minimum_limits},
        {"large-limits", &profile->large_limits},
        {"no-features", &profile->no_features},
        {"no-timestamps", &profile->no_timestamps},
        {"wrapping-timestamps", &profile->wrapping_timestamps},
        {"copy-family-first", &profile->copy_family_first},
        {"portability", &profile->portability},
        {"main-heap-full", &profile->main_heap_full},
        {"device-heaps-full", &profile->device_heaps_full},
        {"guard", &profile->guard},
    };
    for (size_t i = 0; i < COUNT(flags); i++) {
        if (strcmp(word, flags[i].word) == 0) {
            *flags[i].flag = true;
            return;
        }
    }
    char *value = word;
    word = strsep(&value, "=");
    if (value && strcmp(word, "devices") == 0)
        set_devices(profile, value);
    else if (value && strcmp(word, "fail") == 0 && strncmp(value, "vk", 2) == 0)
        snprintf(profile->failing_name, sizeof profile->failing_name, "%s", value + 2);
    else if (value && strcmp(word, "fail") == 0)
        profile->failing_call = parse_ordinal(value);
    else if (value && strcmp(word, "vulkan") == 0 && strcmp(value, "1.1") == 0)
        profile->minor_version = 1;
    else if (value && strcmp(word, "vulkan") == 0 && strcmp(value, "1.2") == 0)
        profile->minor_version = 2;
    else if (value && strcmp(word, "lose") == 0)
        profile->losing_submit = parse_ordinal(value);
    else
        give_up("\"%s\" is not a profile; docs/strict-device.md lists them", word);
}

static void apply_words(Profile *profile, const char *words) {
    char *copy = allocate(strlen(words) + 1);
    char *rest = memcpy(copy, words, strlen(words) + 1);
    for (char *word = strsep(&rest, ","); word; word = strsep(&rest, ",")) {
        size_t i = 0;
        while (i < COUNT(HARDWARE) && strcmp(word, HARDWARE[i].word) != 0)
            i++;
        if (i < COUNT(HARDWARE)) {
            set_memory(profile, &HARDWARE[i]);
            apply_words(profile, HARDWARE[i].implies);
        } else {
            apply_option(profile, word);
        }
    }
    free(copy);
}

const Profile *profile(void) {
    static Profile current;
    if (current.memory.memoryTypeCount == 0) {
        const char *words = getenv("STRICT_PROFILE");
        apply_words(&current, "phone"); // the least forgiving memory, unless a word replaces it
        if (words && *words)
            apply_words(&current, words);
    }
    return &current;
}
