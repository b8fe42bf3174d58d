#version 330 core

uniform sampler2D canvas;
uniform int checkerSize;  // Pixels. 0 passes alpha through.

in vec2 position;
out vec4 colour;

void main() {
    ivec2 pixel = ivec2(position * vec2(textureSize(canvas, 0)));
    colour = texelFetch(canvas, pixel, 0);
    if (checkerSize > 0) {
        ivec2 square = pixel / checkerSize;
        float grey = ((square.x + square.y) & 1) == 0 ? 0.4 : 0.6;
        colour = vec4(mix(vec3(grey), colour.rgb, colour.a), 1.0);
    }
}
