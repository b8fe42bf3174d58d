#pragma once

#include "kernels/src/depth_buffer.hpp"
#include "kernels/src/label_shader.hpp"
#include "kernels/src/marcher.hpp"
#include "kernels/src/tone.hpp"

namespace cuscope {

/// One of several volumes that a ray passes through together.
struct Medium {
    enum class Look {
        glow,     ///< It emits and absorbs, more towards the top of the range.
        surface,  ///< It is solid from the middle of the range on.
        labels    ///< Each id but 0 has a skin of its own colour.
    };

    Look look = Look::glow;
    Sampler3D sampler;
    BoundsGrid grid{};

    /// In texture coordinates: the ray of pixel (x, y) is at eye + depth * (corner + x * right + y * down).
    Vec3 eye;
    Vec3 corner;
    Vec3 right;
    Vec3 down;

    float lo = 0;
    float perValue = 1;
    Palette palette{};
    float extinction = 0;  ///< For each unit of depth, at the top of the range.
    LabelStyle labels;

    CUSCOPE_SHARED float shareOf(float value) const { return (value - lo) * perValue; }

    CUSCOPE_SHARED bool mayShow(Bounds bounds) const {
        if (look == Look::labels) return bounds.min != 0 || bounds.max != 0;
        return std::max(shareOf(bounds.min), shareOf(bounds.max)) > (look == Look::glow ? 0 : 0.499f);
    }

    /// Of the nearest voxel, since ids are never blended.
    CUSCOPE_SHARED float idAt(Vec3 t) const {
        const auto centre = [&](int axis) {
            return (std::floor(t[axis] * sampler.size[axis]) + 0.5f) / sampler.size[axis];
        };
        return std::rint(sampler.sample({centre(0), centre(1), centre(2)}));
    }

    /// The light on the surface at a place, from 0 to 1, with the lamp at the eye. `field` is greater inside.
    template <class Field>
    CUSCOPE_SHARED float lightAt(Vec3 t, Vec3 direction, const Field& field) const {
        const Vec3 voxel{1 / sampler.size.x, 1 / sampler.size.y, 1 / sampler.size.z};
        Vec3 gradient;
        for (int k = 0; k < 8; ++k) {
            const Vec3 side{(k & 1) != 0 ? 1.f : -1.f, (k & 2) != 0 ? 1.f : -1.f, (k & 4) != 0 ? 1.f : -1.f};
            gradient = gradient + field(t + side * voxel) * side;
        }
        const Vec3 perMillimetre = gradient * sampler.size * sampler.perMillimeter;
        const Vec3 p = sampler.perMillimeter;
        const Vec3 inMillimetres{direction.x / p.x, direction.y / p.y, direction.z / p.z};
        const float facing = std::abs(dot(normalize(perMillimetre), normalize(inMillimetres)));
        return isFinite(facing) ? 0.25f + 0.75f * facing : 0.6f;
    }
};

/// Marches through all the media at once, up to what is solid in a depth buffer, so that each hides what is behind it.
class MediaShader {
public:
    /// As many as fit a kernel's parameters.
    static constexpr int capacity = 8;

    Medium media[capacity];
    int count = 0;
    DepthBuffer solids;  ///< It may have no keys.

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        Passage passages[capacity];
        for (int m = 0; m < count; ++m) {
            const Medium& medium = media[m];
            const Vec3 direction =
                medium.corner + static_cast<float>(x) * medium.right + static_cast<float>(y) * medium.down;
            passages[m] = {direction, clip({0, HUGE_VALF}, medium.eye, direction, {0, 0, 0}, {1, 1, 1})};
        }

        // The ray is cut wherever it enters or leaves a medium, so that each piece has a step that suits it.
        Light light;
        const float end = solids.keys != nullptr ? DepthBuffer::depthOf(solids.at(x, y)) : HUGE_VALF;
        for (Span piece{0, 0}; piece.leave < end && !light.isSpent();) {
            piece = {piece.leave, end};
            unsigned inside = 0;
            float stepsPerDepth = 0;
            for (int m = 0; m < count; ++m) {
                const Span span = passages[m].span;
                if (!(span.enter < span.leave && span.leave > piece.enter)) continue;
                piece.leave = std::min(piece.leave, span.enter > piece.enter ? span.enter : span.leave);
                if (span.enter > piece.enter) continue;
                inside |= 1U << m;
                stepsPerDepth = std::max(stepsPerDepth, 1.5f * length(passages[m].direction * media[m].sampler.size));
            }
            if (inside != 0) march(piece, stepsPerDepth, inside, passages, light);
        }
        const std::uint32_t alpha = toByte(255 * (1 - light.through));
        return alpha == 0 ? 0 : colourOfLevels(1 / (1 - light.through) * light.levels, alpha);
    }

private:
    struct Passage {
        Vec3 direction;
        Span span;
        float id = 0;  ///< The label that the ray is in.
    };

    struct Light {
        Vec3 levels;
        float through = 1;

        CUSCOPE_SHARED void add(Vec3 colour, float opacity) {
            levels = levels + through * opacity * colour;
            through *= 1 - opacity;
        }
        CUSCOPE_SHARED bool isSpent() const { return through < 0.0019f; }
    };

    CUSCOPE_SHARED void march(Span piece, float stepsPerDepth, unsigned inside, Passage* passages, Light& light) const {
        const auto steps = static_cast<int>(clamped(std::ceil((piece.leave - piece.enter) * stepsPerDepth), 1.f, 1e5f));
        const float step = (piece.leave - piece.enter) / static_cast<float>(steps);
        const auto placeIn = [&](int m, float at) {
            return media[m].eye + (piece.enter + at * step) * passages[m].direction;
        };
        for (int first = 0; first < steps && !light.isSpent(); first += fineSide) {
            unsigned showing = 0;
            for (int m = 0; m < count; ++m) {
                if ((inside >> m & 1) != 0 &&
                    media[m].mayShow(media[m].grid.at(placeIn(m, static_cast<float>(first) + 0.5f * fineSide)))) {
                    showing |= 1U << m;
                } else {
                    passages[m].id = 0;
                }
            }
            for (int i = first; showing != 0 && i < first + fineSide && i < steps; ++i) {
                for (int m = 0; m < count; ++m) {
                    if ((showing >> m & 1) != 0)
                        take(media[m], placeIn(m, static_cast<float>(i) + 0.5f), step, passages[m], light);
                }
            }
        }
    }

    CUSCOPE_SHARED static void take(const Medium& medium, Vec3 t, float step, Passage& passage, Light& light) {
        if (medium.look == Medium::Look::labels) {
            const float id = medium.idAt(t);
            if (id != passage.id && id != 0 && std::abs(id) < 0x1p62f) {
                const float lit =
                    medium.lightAt(t, passage.direction, [&](Vec3 at) { return medium.idAt(at) == id ? 1.f : 0.f; });
                light.add(lit * levelsOf(medium.labels.colourOf(static_cast<std::int64_t>(id))), medium.labels.opacity);
            }
            passage.id = id;
            return;
        }
        const float share = clamped(medium.shareOf(medium.sampler.sample(t)), 0.f, 1.f);
        if (medium.look == Medium::Look::surface) {
            if (share < 0.5f) return;
            const float lit = medium.lightAt(t, passage.direction, [&](Vec3 at) { return medium.sampler.sample(at); });
            light.add(lit * Vec3{232, 218, 196}, 1);
        } else if (share > 0) {
            light.add(levelsOf(medium.palette.at(255 * share)),
                      1 - std::exp(-medium.extinction * share * share * step));
        }
    }
};

}  // namespace cuscope
