// Connects a stream to its device, and takes it all down again.

static VkResult vksq_connect_stream(GpuStream *stream, const char *wanted) {
    GpuInfo *info = &stream->gpu.info;
    VKSQ_TRY(vksq_create_instance(&stream->instance));
    VKSQ_TRY(vksq_pick_device(&stream->instance, wanted, info));
    VksqExtras extras;
    VKSQ_TRY(vksq_find_extras(info, &extras));
    VKSQ_TRY(vksq_create_device(info, &extras.extensions, &extras.core, &stream->device,
                                &stream->queue));
    vksq_list_features(info, &extras, stream->features);
    VKSQ_TRY(vksq_create_batch(stream->device, info->family, &stream->batches[0]));
    return vksq_create_batch(stream->device, info->family, &stream->batches[1]);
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
