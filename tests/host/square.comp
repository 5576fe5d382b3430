#version 450

layout(binding = 0) buffer Number {
    int number;
};

void main() {
    number *= number;
}
