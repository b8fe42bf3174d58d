#pragma once

#include <glm/mat4x4.hpp>

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "viewer/base/part.hpp"

// How the axes of one tensor correspond to those of another, and to the patient.

namespace cuscope::viewer {

/// The names of the axes in space: x, y and z.
constexpr std::array<std::string_view, 3> spaceAxes{"w", "h", "d"};

/// A way to look at a volume: axis i of the result is the stored axis `axes[i]`, reversed if `flips[i]`.
struct AxisOrder {
    std::array<int, 3> axes{0, 1, 2};
    std::array<bool, 3> flips{};

    /// Slices across a stored axis, with the other two in their order.
    static AxisOrder across(int axis) { return {{axis == 0 ? 1 : 0, axis == 2 ? 1 : 2, axis}}; }

    /// The order whose axes lie nearest to these directions.
    static AxisOrder toward(const std::array<std::array<double, 3>, 3>& directions, const Orientation& stored);

    /// This order, and then `next` on its result.
    AxisOrder then(const AxisOrder& next) const;

    View apply(const View& stored) const;

    friend bool operator==(const AxisOrder&, const AxisOrder&) = default;
};

/// Left, posterior and superior, as in DICOM. A volume with no orientation is taken to be stored so.
constexpr Orientation patientFrame{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {}};

/// The order in which x runs to the patient's left, y to the back and z to the head, as nearly as a part's axes do.
AxisOrder patientOrderOf(const Part& part);

/// The axial, the coronal and the sagittal plane, each as radiologists look at it.
std::array<AxisOrder, 3> planesOf(const Part& part);

/// The same elements with their axes in space in that order. A part with no orientation stays as it is.
Part inPatientOrder(Part part);

/// From a voxel's index to its centre in millimetres: in the patient, if the part has an orientation.
glm::dmat4 voxelsToWorld(const Part& part);

/// From one part's texels to another's, each counted from its corner. Two scans meet in the patient, and any others
/// by their extents.
glm::dmat4 texelsBetween(const Part& from, const Part& to);

/// L, R, P, A, S or I: the side of the patient that a direction in that frame points to.
char sideOf(const std::array<double, 3>& direction);

/// The axis that Z and --slice count along: a volume's depth, or else the innermost index axis that is longer than 1.
std::optional<std::size_t> stackAxisOf(const Part& part);

/// The other index axes that are longer than 1.
std::vector<std::size_t> outerAxesOf(const Part& part);

/// The order in which texels are counted, however they are stored: index axes, d, h, w or p, and then channels.
Tensor inStandardOrder(const Part& part);

/// The stored index of the element at this position of that order.
Index elementAt(std::int64_t position, const Part& part);

constexpr std::string_view unorientedCaution = "only one of the two has an orientation, so both are taken as stored";

/// Whether the other tensor has all the source's channels and items, or may repeat along them as labels do.
enum class Fit { exact, repeating };

/// The elements of `other` in the source's shape, each at the index of the source's element that it goes with. Throws
/// an InputError that says how the two differ if they do not fit. Places are compared only if both have an orientation.
Tensor alignedTo(const Part& source, const Part& other, Fit fit);

}  // namespace cuscope::viewer
