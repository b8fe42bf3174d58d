#version 330 core

uniform sampler2D image;
uniform bool textured;

in vec4 paint;  // A colour, or coordinates in the image.
out vec4 colour;

void main() { colour = textured ? vec4(textureLod(image, paint.xy, 0.0).rgb, 1.0) : paint; }
