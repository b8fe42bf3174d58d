#version 330 core

// One triangle that covers the viewport. The canvas's row 0 is at the top.
out vec2 position;

void main() {
    position = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * position.x - 1.0, 1.0 - 2.0 * position.y, 0.0, 1.0);
}
