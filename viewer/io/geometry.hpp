#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "viewer/base/part.hpp"

namespace cuscope::io {

using Vector = std::array<double, 3>;

inline double dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double norm(const Vector& a) { return std::sqrt(dot(a, a)); }
inline Vector scaled(const Vector& a, double factor) { return {a[0] * factor, a[1] * factor, a[2] * factor}; }
inline Vector sum(const Vector& a, const Vector& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

inline Vector cross(const Vector& a, const Vector& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// A file's spacing made positive, or `fallback` if it is zero or not finite.
inline double usableSpacing(double spacing, double fallback = 1) {
    return std::isnormal(spacing) ? std::abs(spacing) : fallback;
}

/// The signs that take a frame's coordinates to LPS.
constexpr Vector fromLps{1, 1, 1};
constexpr Vector fromLas{1, -1, 1};
constexpr Vector fromRas{-1, -1, 1};

/// The orientation of axes of any length. Nothing if they do not span space, or a number is not finite.
inline std::optional<Orientation> orient(std::array<Vector, 3> axes, Vector origin, const Vector& signs = fromLps) {
    for (int i = 0; i < 3; ++i) {
        origin[i] *= signs[i];
        for (Vector& axis : axes) axis[i] *= signs[i];
    }
    for (Vector& axis : axes) axis = scaled(axis, 1 / norm(axis));
    const double volume = std::abs(dot(cross(axes[0], axes[1]), axes[2]));
    if (!std::isfinite(volume + norm(origin)) || volume < 1e-3) return std::nullopt;
    return Orientation{axes, origin};
}

}  // namespace cuscope::io
