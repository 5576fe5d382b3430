#version 450

// The shader behind a large gpu_copy. The library includes it already compiled, so after an edit,
// run this in its folder:
//
//   cmake -DSOURCE=copy.comp -DHEADER=vksq_copy_words.h -P ../embed.cmake
layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer To { uvec4 to[]; };
layout(binding = 1) readonly buffer From { uvec4 from[]; };
layout(binding = 0) writeonly buffer ToWords { uint to_words[]; };
layout(binding = 1) readonly buffer FromWords { uint from_words[]; };
layout(push_constant) uniform Push { uint words; };

void main() {
    // Each invocation moves four vectors, a workgroup's width apart. All the loads come before the
    // stores, so that they are under way at the same time. VKSQ_COPY_SHARE must agree with this.
    uint vectors = words / 4, i = gl_WorkGroupID.x * 512 + gl_LocalInvocationID.x;
    if (i + 384 < vectors) {
        uvec4 a = from[i], b = from[i + 128], c = from[i + 256], d = from[i + 384];
        to[i] = a;
        to[i + 128] = b;
        to[i + 256] = c;
        to[i + 384] = d;
    } else {
        for (; i < vectors; i += 128) // the last workgroup has fewer
            to[i] = from[i];
    }

    // Up to three words are left over.
    uint word = 4 * vectors + gl_GlobalInvocationID.x;
    if (word < words)
        to_words[word] = from_words[word];
}
