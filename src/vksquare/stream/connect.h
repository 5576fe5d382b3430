// Connects a stream to its device, and takes it all down again.

// Makes all that a command can need. So none has to allocate, and a full device can still be read.
static VkResult vksq_equip_stream(GpuStream *stream) {
    const GpuInfo *info = &stream->gpu.info;
    for (uint32_t i = 0; i < 2; i++) {
        VksqBatch *batch = &stream->batches[i];
        VKSQ_TRY(vksq_create_batch(stream->device, info->family, batch));
        VKSQ_TRY(vksq_add_host_array(stream, VKSQ_STAGING_SIZE, &batch->staging));
        if (info->clock_bits > 0)
            VKSQ_TRY(vksq_create_timestamps(stream->device, batch));
    }
    VKSQ_TRY(vksq_add_array(stream, 16, 0, 0, &stream->stand_in)); // any memory will do
    if (info->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU)
        vksq_make_copier(stream);
    return VK_SUCCESS;
}

static VkResult vksq_connect_stream(GpuStream *stream, const char *wanted) {
    GpuInfo *info = &stream->gpu.info;
    VKSQ_TRY(vksq_create_instance(&stream->instance));
    VKSQ_TRY(vksq_pick_device(&stream->instance, wanted, info));
    VksqExtras extras;
    VKSQ_TRY(vksq_find_extras(info, &extras));
    VKSQ_TRY(vksq_create_device(info, &extras.extensions, &extras.core, &stream->device,
                                &stream->queue));
    vksq_list_features(info, &extras, stream->features);
    return vksq_equip_stream(stream);
}

static inline VkResult gpu_connect(GpuStream *stream, const char *device) {
    memset(stream, 0, sizeof *stream);
    stream->phase = 1;
    vksq_keep_failure(stream, vksq_connect_stream(stream, device));
    return stream->failure;
}

static inline void gpu_disconnect(GpuStream *stream) {
    vksq_drain_stream(stream);
    while (stream->arrays)
        vksq_destroy_storage(stream, (VksqStorage *)stream->arrays);
    while (stream->kernels)
        vksq_destroy_pipeline(stream, (VksqPipeline *)stream->kernels);
    if (stream->device) {
        vksq_destroy_batch(stream->device, &stream->batches[0]);
        vksq_destroy_batch(stream->device, &stream->batches[1]);
        vkDestroyDevice(stream->device, NULL);
    }
    if (stream->instance.handle)
        vkDestroyInstance(stream->instance.handle, NULL);
    memset(stream, 0, sizeof *stream);
}
