#pragma once

#include <cuscope/vec3.hpp>

#include <cstdint>

namespace cuscope {

/// A chest, like a CT's, over -1..1 on each axis: x to the left, y to the back and z to the head.
class Phantom {
public:
    enum Label : std::uint8_t { none, rightLung, leftLung, heart, spine, ribs, nodule };
    static constexpr const char* labelNames[] = {"", "right lung", "left lung", "heart", "spine", "ribs", "nodule"};

    struct Tissue {
        float hounsfield;
        Label label;
    };

    /// Each boundary is blurred over `blur`, as a scanner's are.
    CUSCOPE_HOST_DEVICE static Tissue at(Vec3 p, float blur) {
        Tissue tissue{-1000, none};
        const auto add = [&](float depth, float hounsfield, Label label) {
            const float share = std::fmin(std::fmax(0.5f + depth / blur, 0.f), 1.f);
            tissue = {tissue.hounsfield + share * (hounsfield - tissue.hounsfield),
                      share > 0.5f ? label : tissue.label};
        };
        const float taper = 1 - 0.25f * (p.z + 0.3f) * (p.z + 0.3f);
        const float girth = length({p.x / 0.88f, p.y / 0.68f, 0}) / taper;
        add(0.7f * (1 - girth), -90, none);
        add(0.7f * (0.92f - girth), 45, none);
        add(depthIn(p, {-0.34f, 0, 0.05f}, {0.27f, 0.42f, 0.75f}), -820, rightLung);
        add(depthIn(p, {0.34f, 0, 0.05f}, {0.27f, 0.42f, 0.75f}), -820, leftLung);
        add(depthIn(p, {0.1f, -0.14f, -0.15f}, {0.26f, 0.24f, 0.3f}), 260, heart);
        add(depthIn(p, {-0.38f, 0.1f, 0}, {0.06f, 0.06f, 0.06f}), 60, nodule);

        const float rib = 0.22f * offCycle((p.z - 0.3f * p.y) / 0.22f);
        add(std::fmin(0.042f - length({0.7f * (girth - 0.82f), 0.85f * rib, 0}), p.y + 0.47f), 800, ribs);
        const float vertebra = 0.085f - std::fabs(0.22f * offCycle((p.z - 0.15f) / 0.22f));
        add(std::fmin(0.13f - length({p.x, p.y - 0.44f * taper, 0}), vertebra), 1000, spine);
        return tissue;
    }

private:
    CUSCOPE_HOST_DEVICE static float depthIn(Vec3 p, Vec3 centre, Vec3 radii) {
        const Vec3 offset = p - centre;
        return radii.x * (1 - length({offset.x / radii.x, offset.y / radii.y, offset.z / radii.z}));
    }

    CUSCOPE_HOST_DEVICE static float offCycle(float t) { return t - std::floor(t + 0.5f); }
};

}  // namespace cuscope
