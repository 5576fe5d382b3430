#version 450

// Ids for the workgroup as ncnn has them, and shared memory that grows with it.
layout(local_size_x = 2, local_size_x_id = 233, local_size_y_id = 234, local_size_z_id = 235) in;
layout(binding = 0) writeonly buffer Cells { uint cells[]; };
layout(push_constant) uniform Push { uvec3 size; };

shared uint ids[gl_WorkGroupSize.x * gl_WorkGroupSize.y * gl_WorkGroupSize.z];

void main() {
    uvec3 id = gl_GlobalInvocationID;
    ids[gl_LocalInvocationIndex] = id.x | id.y << 8 | id.z << 16;
    barrier();
    if (all(lessThan(id, size)))
        cells[(id.z * size.y + id.y) * size.x + id.x] = ids[gl_LocalInvocationIndex];
}
