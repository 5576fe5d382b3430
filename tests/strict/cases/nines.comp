#version 450
// Each invocation writes a 9.

layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Words { uint words[]; };

void main() {
    words[gl_GlobalInvocationID.x] = 9;
}
