#version 450

// Constants of each type, a uniform block, a number skipped, and a binding that is never used.
layout(constant_id = 0) const uint WHOLE = 5;
layout(constant_id = 1) const int SIGNED = -6;
layout(constant_id = 4) const float FRACTION = 0.5;
layout(constant_id = 9) const bool FLAG = false;
layout(binding = 0) uniform Settings { float gain; vec2 line; };
layout(binding = 2) writeonly buffer Output { float result[6]; };
layout(binding = 3) buffer Unused { float unused[]; };

void main() {
    result = float[6](WHOLE, SIGNED, FRACTION, FLAG ? 1 : 0, gain, line.y);
}
