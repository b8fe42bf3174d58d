#pragma once

#include <array>
#include <string_view>

#include "viewer/io/decoded.hpp"

namespace cuscope::viewer {

struct Texel {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t z = 0;

    /// From an index in storage order.
    static Texel at(std::int64_t index, Extent size) {
        return {index % size.x, index / size.x % size.y, index / size.x / size.y};
    }

    std::int64_t& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
    friend bool operator==(const Texel&, const Texel&) = default;
};

/// A way to look at a volume: axis i of the result is the stored axis `axes[i]`, reversed if `flips[i]`.
struct AxisOrder {
    std::array<int, 3> axes{0, 1, 2};
    std::array<bool, 3> flips{};

    /// Slices across a stored axis, with the other two in their order.
    static AxisOrder across(int axis) { return {{axis == 0 ? 1 : 0, axis == 2 ? 1 : 2, axis}}; }

    /// The order whose axes lie nearest to these directions.
    static AxisOrder toward(const std::array<std::array<double, 3>, 3>& directions, const io::Orientation& stored);

    /// This order, and then `next` on its result.
    AxisOrder then(const AxisOrder& next) const;

    View apply(const View& stored) const;

    /// `size` is that of the reordered view.
    Texel toStored(Texel texel, Extent size) const;
    Texel fromStored(Texel stored, Extent size) const;
};

/// Left, posterior and superior, as in DICOM. A volume with no orientation is taken to be stored so.
constexpr io::Orientation patientFrame{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {}};

/// L, R, P, A, S or I: the side of the patient that a direction in that frame points to.
char sideOf(const std::array<double, 3>& direction);

constexpr std::string_view unorientedCaution = "only one of the two has an orientation, so both are taken as stored";

/// The order in which `other` has each voxel where `scan` has it. Throws an InputError that says how they differ if
/// there is none. Unless both have an orientation, only the sizes are compared.
AxisOrder alignment(const io::Decoded& other, const io::Decoded& scan);

}  // namespace cuscope::viewer
