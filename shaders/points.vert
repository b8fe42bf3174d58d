#version 330 core

uniform mat4 toClip;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 vertexPaint;
out vec4 paint;

void main() {
    // A point that is not finite goes behind the eye.
    gl_Position = dot(abs(position), vec3(1.0)) < 1e37 ? toClip * vec4(position, 1.0) : vec4(0.0, 0.0, 0.0, -1.0);
    paint = vertexPaint;
}
