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
    // Each invocation moves two vectors, a workgroup's width apart. Both loads come before the
    // stores, so that they are under way at the same time.
    uint first = gl_WorkGroupID.x * 256 + gl_LocalInvocationID.x, second = first + 128;
    uint vectors = words / 4;
    if (second < vectors) {
        uvec4 a = from[first], b = from[second];
        to[first] = a;
        to[second] = b;
    } else if (first < vectors) {
        to[first] = from[first];
    }

    // Up to three words are left over.
    uint word = 4 * vectors + gl_GlobalInvocationID.x;
    if (word < words)
        to_words[word] = from_words[word];
}
