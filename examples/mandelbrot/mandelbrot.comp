#version 450

// A workgroup is a tile of 16 x 8 pixels, and an invocation is one pixel.
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Iterations { uint iterations[]; };
layout(push_constant) uniform View { uint width, height, limit; float left, top, step; };

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= width || pixel.y >= height) // tiles hang over the right and bottom edges
        return;
    vec2 c = vec2(left, top) + step * vec2(pixel);
    vec2 z = vec2(0);
    uint n = 0;
    for (; n < limit && dot(z, z) <= 4; n++)
        z = vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
    iterations[pixel.y * width + pixel.x] = n;
}
