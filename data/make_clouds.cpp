#include "data/make_clouds.hpp"

#include <glm/glm.hpp>

#include <fstream>
#include <vector>

#include "interop/src/tensor.hpp"
#include "kernels/src/rgba8.hpp"
#include "viewer/io/write_file.hpp"

namespace {

using namespace cuscope;
using glm::vec3;

Rgba8 colourOf(vec3 unit) { return rgba8(toByte(255 * unit.r), toByte(255 * unit.g), toByte(255 * unit.b)); }

/// A tube round a trefoil.
void writeKnot(const std::filesystem::path& path) {
    constexpr int count = 24000;
    const auto curve = [](float t) {
        return vec3(std::sin(t) + 2 * std::sin(2 * t), std::cos(t) - 2 * std::cos(2 * t), -std::sin(3 * t));
    };
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << "ply\nformat binary_little_endian 1.0\nelement vertex " << count << "\nproperty float x\nproperty float y\n"
         << "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";
    for (int i = 0; i < count; ++i) {
        const float t = 6.2831853f * static_cast<float>(i) / count;
        const float round = 2.39996f * static_cast<float>(i);
        const vec3 along = glm::normalize(curve(t + 0.001f) - curve(t));
        const vec3 side = glm::normalize(glm::cross(along, vec3(0, 0, 1)));
        const vec3 position = curve(t) + 0.4f * (std::cos(round) * side + std::sin(round) * glm::cross(side, along));
        const Rgba8 colour = colourOf(0.62f + 0.38f * glm::cos(t + vec3(0, 2.1f, 4.2f)));
        file.write(reinterpret_cast<const char*>(&position), sizeof position)
            .write(reinterpret_cast<const char*>(&colour), 3);
    }
}

/// Three balls on a tiled floor before a wall, seen with the intrinsics 280,280,159.5,99.5.
void writeRoom(const std::filesystem::path& folder) {
    constexpr Extent size{320, 200};
    std::vector<float> metres;
    std::vector<Rgba8> colours;
    for (int i = 0; i < size.count(); ++i) {
        const int row = i / 320;
        const vec3 ray((static_cast<float>(i % 320) - 159.5f) / 280, (static_cast<float>(row) - 99.5f) / 280, 1);
        float z = ray.y > 0.15f ? 0.6f / ray.y : 4;
        const glm::ivec3 tile = glm::floor(2.5f * z * ray + 0.01f);
        vec3 colour =
            z < 4 ? vec3(0.55f + 0.25f * static_cast<float>((tile.x + tile.z) & 1)) : vec3(0.55f, 0.62f, 0.72f);
        for (int ball = 0; ball < 3; ++ball) {
            const auto b = static_cast<float>(ball);
            const vec3 centre(0.75f * (b - 1), 0.25f, 2.4f + 0.7f * static_cast<float>(ball % 2));
            const float nearest = glm::dot(centre, ray) / glm::dot(ray, ray);
            const float inside = 0.35f * 0.35f - glm::dot(nearest * ray - centre, nearest * ray - centre);
            if (inside < 0 || nearest > z + 0.35f) continue;
            z = nearest - std::sqrt(inside) / glm::length(ray);
            colour = (0.6f + 0.4f * glm::cos(2.1f * b - vec3(0, 2.1f, 4.2f))) * (0.7f - 0.8f * (z * ray - centre).y);
        }
        metres.push_back(z);
        colours.push_back(colourOf(colour));
    }
    io::writeNpy(folder / "room_depth.npy", tensorOf(View::packed(metres.data(), Type::f32, size, 1, Memory::host)));
    io::writePng(folder / "room_color.png", View::packed(colours.data(), Type::u8, size, 4, Memory::host));
}

}  // namespace

void writeClouds(const std::filesystem::path& folder) {
    writeKnot(folder / "knot.ply");
    writeRoom(folder);
}
