struct Push { uint count; };

[[vk::binding(0)]] StructuredBuffer<int> numbers;
[[vk::binding(1)]] RWStructuredBuffer<int> squares;
[[vk::push_constant]] ConstantBuffer<Push> push; // the one form that glslang and DXC both take

[numthreads(64, 1, 1)]
void Main(uint3 id : SV_DispatchThreadID) {
    if (id.x < push.count)
        squares[id.x] = numbers[id.x] * numbers[id.x];
}
