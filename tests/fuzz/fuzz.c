// A libFuzzer target for the reader of SPIR-V. No bytes may crash it, and what it takes must be
// something that the rest of the library can trust.

#include "vksquare/spirv/read.h"

// Enough for the seeds to be taken or refused by each kind of row.
static const VkspvFeature FEATURES[] = {{"Float64", 1},
                                        {"Int64", 1},
                                        {"Int16", 0},
                                        {"LocalSizeId", 1},
                                        {"Float16", 1},
                                        {"VariablePointers", 1},
                                        {"scalarBlockLayout", 0},
                                        {"Int8", 1},
                                        {"SPV_KHR_non_semantic_info", 1},
                                        {NULL, 0}};

static void require(bool holds) {
    if (!holds)
        abort();
}

// A launch divides by the workgroup's size, and takes each view's head from the array's size.
static void check_taken(const VkspvInterface *shader, const VkspvSettingList *settings) {
    require(shader->workgroup[0] > 0 && shader->workgroup[1] > 0 && shader->workgroup[2] > 0);
    require(shader->binding_count <= VKSPV_MAX_BINDINGS && settings->count <= VKSPV_MAX_SETTINGS);
    for (uint32_t i = 0; i < shader->binding_count; i++) {
        const VkspvBinding *binding = &shader->bindings[i];
        for (const VkspvView *view = binding->views; view; view = view->next)
            require(binding->is_in_layout && view->head <= binding->least_size);
    }
    for (uint32_t i = 0; i < settings->count; i++)
        require(settings->list[i].size > 0 &&
                settings->list[i].size <= sizeof settings->list[i].as);
}

static void read_once(const VkspvRequest *request, VkspvSettingList *settings) {
    VkspvModule module;
    VkspvInterface shader;
    if (!vkspv_read(&module, request, settings, &shader))
        require(module.problem[0]);
    else if (!module.need[0] && !module.problem[0])
        check_taken(&shader, settings);
    vkspv_free_interface(&shader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t *words = malloc(size ? size : 1); // aligned, and with no room for an overrun
    require(words);
    memcpy(words, data, size);
    VkspvRequest request = {words, size, NULL, 3, FEATURES};
    VkspvSettingList none = {.count = 0};
    read_once(&request, &none);

    // Words 2 and 4 of the header mean nothing to the reader, so they serve as a constant.
    if (size >= VKSPV_HEADER_WORDS * sizeof *words) {
        VkspvSettingList one = {.count = 1};
        uint64_t bits = (uint64_t)words[2] << 32;
        memcpy(&one.list[0].value, &bits, sizeof bits);
        if (words[4] & 4)
            one.list[0].value = (int32_t)words[2];
        one.list[0].id = (words[4] ^ 1) & 3;
        request.entry_point = words[4] & 8 ? "main" : (words[4] & 16 ? "scale" : NULL);
        read_once(&request, &one);
    }
    free(words);
    return 0;
}
