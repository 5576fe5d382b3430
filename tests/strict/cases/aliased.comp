#version 450
#extension GL_EXT_shared_memory_block : require
// Shared blocks all start at the same address, so these two take 16 KiB together.

layout(binding = 0) writeonly buffer Result { float result; };
shared Floats { float floats[4096]; };
shared Words { uint words[4096]; };

void main() {
    words[0] = 0;
    result = floats[0];
}
