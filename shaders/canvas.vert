#version 330 core

uniform sampler2D canvas;

// One triangle that covers the viewport. The canvas's row 0 is at the top.
out vec2 pixel;

void main() {
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    pixel = corner * vec2(textureSize(canvas, 0));
    gl_Position = vec4(2.0 * corner.x - 1.0, 1.0 - 2.0 * corner.y, 0.0, 1.0);
}
