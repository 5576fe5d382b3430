#version 450

// The last of 20 buffers gains the sum of the others.
#define IN(n) layout(binding = n) readonly buffer In##n { uint in##n; };
IN(0) IN(1) IN(2) IN(3) IN(4) IN(5) IN(6) IN(7) IN(8) IN(9)
IN(10) IN(11) IN(12) IN(13) IN(14) IN(15) IN(16) IN(17) IN(18)
layout(binding = 19) buffer Sum { uint sum; };

void main() {
    sum += in0 + in1 + in2 + in3 + in4 + in5 + in6 + in7 + in8 + in9 + in10 + in11 + in12 + in13 +
           in14 + in15 + in16 + in17 + in18;
}
