#version 330 core

uniform sampler2D canvas;
uniform vec4 backdrop;      // What shows through. If it is clear, alpha is kept.
uniform float checkerSize;  // Pixels. Above 0, a checkerboard takes the backdrop's place.

in vec2 pixel;
out vec4 colour;

void main() {
    colour = texelFetch(canvas, ivec2(pixel), 0);
    // Most pixels stop here, which counts on a compute GPU: it has very few graphics units.
    if (colour.a == 1.0 || backdrop.a == 0.0) return;

    vec3 behind = backdrop.rgb;
    if (checkerSize > 0.0) behind = vec3(0.4 + 0.2 * mod(floor(pixel.x / checkerSize) + floor(pixel.y / checkerSize), 2.0));
    colour = vec4(mix(behind, colour.rgb, colour.a), 1.0);
}
