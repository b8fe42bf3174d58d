#version 330 core

uniform sampler2D albedo;  // Spans -1..1 in x and z.
uniform vec3 eye;

in vec3 position;
in vec3 normal;
out vec4 colour;

void main() {
    const vec3 toLight = normalize(vec3(-0.4, 0.8, 0.3));
    vec3 n = normalize(normal);
    float diffuse = 0.35 + 0.65 * max(dot(n, toLight), 0.0);
    float shine = pow(max(dot(n, normalize(toLight + normalize(eye - position))), 0.0), 60.0);
    colour = vec4(diffuse * texture(albedo, 0.5 + 0.5 * position.xz).rgb + 0.3 * shine, 1.0);
}
