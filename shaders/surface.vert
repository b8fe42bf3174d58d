#version 330 core

uniform mat4 viewProjection;

layout(location = 0) in vec3 vertexPosition;
layout(location = 1) in vec3 vertexNormal;
out vec3 position;
out vec3 normal;

void main() {
    position = vertexPosition;
    normal = vertexNormal;
    gl_Position = viewProjection * vec4(position, 1.0);
}
