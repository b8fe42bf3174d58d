#include "viewer/ui/rasterizer.hpp"

#include <imgui.h>
#include <glm/gtc/packing.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace cuscope::ui {
namespace {

/// The font's atlas, which is the only texture.
class Atlas {
public:
    Atlas() { ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&texels_, &width_, &height_); }

    /// From 0 to 1, filtered linearly.
    float coverage(glm::vec2 uv) const {
        const float x = std::clamp(uv.x * static_cast<float>(width_) - 0.5f, 0.f, static_cast<float>(width_) - 1.001f);
        const float y =
            std::clamp(uv.y * static_cast<float>(height_) - 0.5f, 0.f, static_cast<float>(height_) - 1.001f);
        const glm::ivec2 corner(x, y);
        const unsigned char* upper = &texels_[corner.y * width_ + corner.x];
        const auto across = [&](const unsigned char* pair) {
            return glm::mix<float>(pair[0], pair[1], x - static_cast<float>(corner.x));
        };
        return glm::mix(across(upper), across(upper + width_), y - static_cast<float>(corner.y)) / 255;
    }

private:
    unsigned char* texels_ = nullptr;
    int width_ = 0;
    int height_ = 0;
};

/// The first pixel whose centre is at or past a position, within limits. Triangles that share an edge then share no
/// pixel, and leave none out.
std::int64_t pixelFrom(float position, std::int64_t least, std::int64_t most) {
    const float inside = clamped(position - 0.5f, static_cast<float>(least), static_cast<float>(most));
    const auto whole = static_cast<std::int64_t>(inside);
    return whole + (static_cast<float>(whole) < inside ? 1 : 0);
}

/// Where the edge between two corners, the upper one first, crosses a height.
float crossing(ImVec2 upper, ImVec2 lower, float y) {
    return upper.x + (lower.x - upper.x) * ((y - upper.y) / (lower.y - upper.y));
}

void fillSpan(Rgba8* first, Rgba8* last, Rgba8 colour) {
    if (colour >> 24 == 255) return std::fill(first, last, colour);
    // Most of a span lies over one colour.
    Rgba8 bottom = 0;
    Rgba8 blended = colour;
    for (; first < last; ++first) {
        if (*first != bottom) blended = blend(colour, bottom = *first);
        *first = blended;
    }
}

using Triangle = std::array<ImDrawVert, 3>;

void drawTriangle(Triangle corners, Rect clip, const Atlas& atlas, Bitmap& bitmap) {
    std::ranges::sort(corners, {}, [](const ImDrawVert& corner) { return corner.pos.y; });
    const auto& [a, b, c] = corners;
    const float area = (b.pos.x - a.pos.x) * (c.pos.y - a.pos.y) - (c.pos.x - a.pos.x) * (b.pos.y - a.pos.y);
    if (!std::isnormal(area)) return;

    const bool oneColour = a.col == b.col && a.col == c.col;
    const bool textured = a.uv.x != b.uv.x || a.uv.x != c.uv.x || a.uv.y != b.uv.y || a.uv.y != c.uv.y;
    const std::array colours{glm::unpackUnorm4x8(a.col), glm::unpackUnorm4x8(b.col), glm::unpackUnorm4x8(c.col)};
    const auto shade = [&](float x, float y) {
        const float ofB = ((x - a.pos.x) * (c.pos.y - a.pos.y) - (c.pos.x - a.pos.x) * (y - a.pos.y)) / area;
        const float ofC = ((b.pos.x - a.pos.x) * (y - a.pos.y) - (x - a.pos.x) * (b.pos.y - a.pos.y)) / area;
        const auto mixed = [&](auto atA, auto atB, auto atC) { return atA + ofB * (atB - atA) + ofC * (atC - atA); };
        const Rgba8 colour = oneColour ? a.col : glm::packUnorm4x8(mixed(colours[0], colours[1], colours[2]));
        if (!textured) return colour;
        const float coverage = atlas.coverage({mixed(a.uv.x, b.uv.x, c.uv.x), mixed(a.uv.y, b.uv.y, c.uv.y)});
        return (colour & 0xffffff) | static_cast<Rgba8>(std::lrint(static_cast<float>(colour >> 24) * coverage)) << 24;
    };

    const std::int64_t bottom = pixelFrom(c.pos.y, clip.y, clip.y + clip.height);
    for (std::int64_t y = pixelFrom(a.pos.y, clip.y, clip.y + clip.height); y < bottom; ++y) {
        const float middle = static_cast<float>(y) + 0.5f;
        const float one = crossing(a.pos, c.pos, middle);
        const float other = middle < b.pos.y ? crossing(a.pos, b.pos, middle) : crossing(b.pos, c.pos, middle);
        const std::int64_t first = pixelFrom(std::min(one, other), clip.x, clip.x + clip.width);
        const std::int64_t last = pixelFrom(std::max(one, other), first, clip.x + clip.width);
        Rgba8* row = bitmap.row(y);
        if (oneColour && !textured) {
            fillSpan(row + first, row + last, a.col);
            continue;
        }
        for (std::int64_t x = first; x < last; ++x) row[x] = blend(shade(static_cast<float>(x) + 0.5f, middle), row[x]);
    }
}

/// The pixels of a region whose centres are between two corners.
Rect pixelsBetween(ImVec2 least, ImVec2 most, Rect region) {
    const std::int64_t x = pixelFrom(least.x, region.x, region.x + region.width);
    const std::int64_t y = pixelFrom(least.y, region.y, region.y + region.height);
    return {x, y, pixelFrom(most.x, x, region.x + region.width) - x,
            pixelFrom(most.y, y, region.y + region.height) - y};
}

/// Calls `visit(triangle, box)` for those that may cover a pixel of the region. The box has all that they may cover.
template <class Visit>
void forEachTriangle(const ImDrawList& list, std::int64_t left, Rect region, const Visit& visit) {
    const auto shift = static_cast<float>(left);
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const ImVec4& limits = command.ClipRect;
        const Rect clip = pixelsBetween({limits.x - shift, limits.y}, {limits.z - shift, limits.w}, region);
        if (clip.width == 0 || clip.height == 0) continue;
        for (unsigned first = command.IdxOffset; first < command.IdxOffset + command.ElemCount; first += 3) {
            Triangle corners;
            for (unsigned i = 0; i < 3; ++i) {
                corners[i] = list.VtxBuffer.Data[command.VtxOffset + list.IdxBuffer.Data[first + i]];
                corners[i].pos.x -= shift;
            }
            const auto [leftmost, rightmost] = std::minmax({corners[0].pos.x, corners[1].pos.x, corners[2].pos.x});
            const auto [top, bottom] = std::minmax({corners[0].pos.y, corners[1].pos.y, corners[2].pos.y});
            const Rect box = pixelsBetween({leftmost, top}, {rightmost, bottom}, clip);
            if (box.width > 0 && box.height > 0) visit(corners, box);
        }
    }
}

template <class T>
void appendBytes(std::string& bytes, const T* values, int count) {
    if (count > 0) bytes.append(reinterpret_cast<const char*>(values), sizeof(T) * count);
}

}  // namespace

void rasterize(const ImDrawList& list, Bitmap& bitmap, std::int64_t left, std::optional<Rect> within) {
    const Atlas atlas;
    forEachTriangle(list, left, within.value_or(bitmap.whole()),
                    [&](const Triangle& corners, Rect box) { drawTriangle(corners, box, atlas, bitmap); });
}

void hashTriangles(const ImDrawList& list, Extent screen, const std::function<void(Rect, std::uint64_t)>& visit) {
    forEachTriangle(list, 0, {0, 0, screen.x, screen.y}, [&](const Triangle& corners, Rect box) {
        std::array<char, sizeof corners + sizeof box> bytes{};
        std::memcpy(bytes.data(), &corners, sizeof corners);
        std::memcpy(&bytes[sizeof corners], &box, sizeof box);
        visit(box, std::hash<std::string_view>()({bytes.data(), bytes.size()}));
    });
}

std::string fingerprintOf(const ImDrawList& list) {
    std::string bytes;
    appendBytes(bytes, list.VtxBuffer.Data, list.VtxBuffer.Size);
    appendBytes(bytes, list.IdxBuffer.Data, list.IdxBuffer.Size);
    for (const ImDrawCmd& command : list.CmdBuffer)
        appendBytes(bytes, &command.ClipRect, command.ElemCount > 0 ? 1 : 0);
    return bytes;
}

}  // namespace cuscope::ui
