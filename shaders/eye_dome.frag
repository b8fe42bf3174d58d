#version 330 core

// Darkens a pixel where its neighbours are nearer, as the CUDA rasterizer does. Both textures have row 0 at the top.
uniform sampler2D canvas;
uniform sampler2D depths;  // 1 - nearest / distance.
uniform int reach;
uniform float strength;

in vec2 pixel;
out vec4 colour;

float nearness(ivec2 at) { return 1.0 - texelFetch(depths, clamp(at, ivec2(0), textureSize(depths, 0) - 1), 0).r; }

void main() {
    ivec2 at = ivec2(pixel);
    colour = texelFetch(canvas, at, 0);
    if (colour.a == 0.0) discard;
    if (strength == 0.0) return;
    vec4 others = vec4(nearness(at - ivec2(reach, 0)), nearness(at + ivec2(reach, 0)),
                       nearness(at - ivec2(0, reach)), nearness(at + ivec2(0, reach)));
    float own = nearness(at);
    vec4 behind = 1.0 - own / max(others, own);
    colour.rgb *= 0.35 + 0.65 / (1.0 + strength * dot(behind, vec4(1.0)));
}
