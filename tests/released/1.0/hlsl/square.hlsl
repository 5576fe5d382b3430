[[vk::binding(0)]] RWStructuredBuffer<int> numbers;
[[vk::binding(1)]] RWStructuredBuffer<int> squares;
[[vk::push_constant]] cbuffer Push { uint count; };

[numthreads(64, 1, 1)]
void Main(uint3 id : SV_DispatchThreadID) {
    if (id.x < count)
        squares[id.x] = numbers[id.x] * numbers[id.x];
}
