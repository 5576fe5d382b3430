#version 450
// Enough for a graphics pipeline that draws nothing.

void main() {
    gl_Position = vec4(0);
}
