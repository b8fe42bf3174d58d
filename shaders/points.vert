#version 330 core

uniform mat4 toClip;
uniform sampler2D image;
uniform bool textured;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 paint;  // A colour, or coordinates in the image.
flat out vec4 colour;

void main() {
    // A point that is not finite goes behind the eye.
    gl_Position = all(lessThan(abs(position), vec3(1e37))) ? toClip * vec4(position, 1.0) : vec4(0.0, 0.0, 0.0, -1.0);
    colour = textured ? vec4(textureLod(image, paint.xy, 0.0).rgb, 1.0) : paint;
}
