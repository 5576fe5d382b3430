#version 450

// Each workgroup turns its block of numbers into prefix sums, in place, and notes its total.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
layout(binding = 1) writeonly buffer Totals { uint totals[]; };

shared uint block[gl_WorkGroupSize.x];

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint me = gl_LocalInvocationID.x;

    // An invocation past the end cannot return, as the others would wait for it at barrier().
    uint sum = i < numbers.length() ? numbers[i] : 0;
    for (uint reach = 1; reach < gl_WorkGroupSize.x; reach *= 2) {
        block[me] = sum;
        barrier(); // all have written
        if (me >= reach)
            sum += block[me - reach];
        barrier(); // all have read
    }
    if (i < numbers.length())
        numbers[i] = sum;
    if (me == gl_WorkGroupSize.x - 1)
        totals[gl_WorkGroupID.x] = sum;
}
