#include "viewer/sources/alignment.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

#include "interop/src/text.hpp"

namespace cuscope::viewer {
namespace {

glm::dvec3 vectorOf(const std::array<double, 3>& v) { return {v[0], v[1], v[2]}; }

std::vector<std::size_t> standardOrder(const Axes& axes) {
    std::vector<std::size_t> order = axes.indexAxes();
    for (const std::string_view name : {"d", "h", "w", "p", "c"}) {
        if (const std::optional<std::size_t> axis = axes.find(name)) order.push_back(*axis);
    }
    return order;
}

/// With the stack axis as z.
View stackOf(const Part& part) {
    View view = part.view();
    if (const std::optional<std::size_t> axis = stackAxisOf(part)) {
        view.size.z = part.tensor.shape[*axis];
        view.strides.z = part.tensor.strides[*axis];
    }
    return view;
}

glm::dvec3 placeOf(const std::array<std::int64_t, 3>& voxel, const Part& volume) {
    return voxelsToWorld(volume) * glm::dvec4(voxel[0], voxel[1], voxel[2], 1);
}

/// If the corners meet, so does all between them.
void requireSamePlace(const Part& source, const Part& other, const AxisOrder& order, Extent size) {
    for (int corner = 0; corner < 8; ++corner) {
        std::array<std::int64_t, 3> voxel{};
        std::array<std::int64_t, 3> counterpart{};
        for (int i = 0; i < 3; ++i) {
            voxel[i] = (corner >> i & 1) * (size[i] - 1);
            counterpart[order.axes[i]] = order.flips[i] ? size[i] - 1 - voxel[i] : voxel[i];
        }
        const double apart = glm::distance(placeOf(voxel, source), placeOf(counterpart, other));
        if (apart > std::ranges::min(source.spacing) / 2) {
            throw InputError(
                fmt::format("the voxels lie {:.3g} mm apart in the patient, so resample one onto the other", apart));
        }
    }
}

Tensor alignedByMeaning(const Part& source, const Part& other, Fit fit) {
    const bool oriented = other.orientation && source.orientation;
    // With no orientation of its own, the other is taken to be stored as the source's file is.
    const Orientation& frame = source.orientation.value_or(patientFrame);
    const AxisOrder order =
        oriented ? AxisOrder::toward(frame.axes, *other.orientation) : AxisOrder{frame.storedAxes, frame.storedFlips};
    const View stack = order.apply(stackOf(other));

    const Extent size = stackOf(source).size;
    const bool oneForAll = fit == Fit::repeating && stack.size.z == 1 && source.kind() != Kind::volume;
    if (stack.size != (oneForAll ? Extent{size.x, size.y} : size))
        throw InputError(concat("the sizes differ, ", size, " against ", stackOf(other).size));
    if (oriented) requireSamePlace(source, other, order, stack.size);

    const auto misfit = [&](std::string_view what) {
        return InputError(fmt::format("the {} differ, {} as {} against {} as {}", what, shapeText(source.tensor),
                                      source.axes.text(), shapeText(other.tensor), other.axes.text()));
    };
    Tensor result{stack.data, stack.type, source.tensor.shape, Index(source.tensor.shape.size()), stack.memory};
    const auto setStride = [&](std::optional<std::size_t> axis, std::int64_t stride) {
        if (axis) result.strides[*axis] = stride;
    };
    setStride(source.axes.find(source.kind() == Kind::points ? "p" : "w"), stack.strides.x);
    setStride(source.axes.find("h"), stack.strides.y);
    if (!oneForAll) setStride(stackAxisOf(source), stack.strides.z);

    std::vector<std::size_t> unmatched = outerAxesOf(source);
    for (std::vector<std::size_t> others = outerAxesOf(other); !others.empty(); others.pop_back()) {
        if (unmatched.empty() || source.tensor.shape[unmatched.back()] != other.tensor.shape[others.back()])
            throw misfit("batches");
        setStride(unmatched.back(), other.tensor.strides[others.back()]);
        unmatched.pop_back();
    }
    if (fit == Fit::repeating) return result;
    if (!unmatched.empty()) throw misfit("batches");
    if (source.channels() != other.channels()) throw misfit("channels");
    setStride(source.axes.find("c"), stack.strides.channel);
    return result;
}

}  // namespace

AxisOrder AxisOrder::toward(const std::array<std::array<double, 3>, 3>& directions, const Orientation& stored) {
    AxisOrder best;
    double bestFit = -1;
    AxisOrder order;
    do {
        double fit = 0;
        for (int i = 0; i < 3; ++i) {
            const double cosine = glm::dot(vectorOf(directions[i]), vectorOf(stored.axes[order.axes[i]]));
            order.flips[i] = cosine < 0;
            fit += std::abs(cosine);
        }
        if (fit > bestFit) {
            best = order;
            bestFit = fit;
        }
    } while (std::next_permutation(order.axes.begin(), order.axes.end()));
    return best;
}

AxisOrder AxisOrder::then(const AxisOrder& next) const {
    AxisOrder both;
    for (int i = 0; i < 3; ++i) {
        both.axes[i] = axes[next.axes[i]];
        both.flips[i] = flips[next.axes[i]] != next.flips[i];
    }
    return both;
}

View AxisOrder::apply(const View& stored) const {
    View view = stored.permuted(axes[0], axes[1], axes[2]);
    for (int i = 0; i < 3; ++i) view = flips[i] ? view.flipped(i) : view;
    return view;
}

glm::dmat4 voxelsToWorld(const Part& part) {
    // A tilted scan's axes are not at right angles.
    const Orientation orientation = part.orientation.value_or(patientFrame);
    glm::dmat4 matrix(1);
    for (int axis = 0; axis < 3; ++axis) matrix[axis] = {part.spacing[axis] * vectorOf(orientation.axes[axis]), 0};
    matrix[3] = {vectorOf(orientation.origin), 1};
    return matrix;
}

glm::dmat4 texelsBetween(const Part& from, const Part& to) {
    const auto sizeOf = [](const Part& part) {
        return glm::dvec3(part.length("w"), part.length("h"), part.length("d"));
    };
    if (!from.orientation || !to.orientation) return glm::scale(glm::dmat4(1), sizeOf(to) / sizeOf(from));
    const auto cornersToWorld = [](const Part& part) { return glm::translate(voxelsToWorld(part), glm::dvec3(-0.5)); };
    return glm::inverse(cornersToWorld(to)) * cornersToWorld(from);
}

char sideOf(const std::array<double, 3>& direction) {
    const auto largest = std::max_element(direction.begin(), direction.end(),
                                          [](double a, double b) { return std::abs(a) < std::abs(b); });
    return (*largest > 0 ? "LPS" : "RAI")[largest - direction.begin()];
}

AxisOrder patientOrderOf(const Part& part) {
    return AxisOrder::toward(patientFrame.axes, part.orientation.value_or(patientFrame));
}

std::array<AxisOrder, 3> planesOf(const Part& part) {
    const AxisOrder axial = patientOrderOf(part);
    return {axial, axial.then({{0, 2, 1}, {false, true, false}}), axial.then({{1, 2, 0}, {false, true, false}})};
}

Part inPatientOrder(Part part) {
    if (!part.orientation || part.kind() != Kind::volume) return part;
    const AxisOrder order = patientOrderOf(part);
    const Part stored = part;
    const View view = order.apply(stored.view());
    std::array<std::int64_t, 3> corner{};
    for (int i = 0; i < 3; ++i) {
        corner[order.axes[i]] = order.flips[i] ? view.size[i] - 1 : 0;
        part.spacing[i] = stored.spacing[order.axes[i]];
        for (int k = 0; k < 3; ++k)
            part.orientation->axes[i][k] = stored.orientation->axes[order.axes[i]][k] * (order.flips[i] ? -1 : 1);
    }
    const glm::dvec3 origin = placeOf(corner, stored);
    part.orientation->origin = {origin.x, origin.y, origin.z};
    part.orientation->storedAxes = order.axes;
    part.orientation->storedFlips = order.flips;

    // The index axes come first and the channels last.
    std::vector<std::size_t> kept = stored.axes.indexAxes();
    const auto space = static_cast<std::ptrdiff_t>(kept.size());
    if (const std::optional<std::size_t> channels = stored.axes.find("c")) kept.push_back(*channels);
    part.tensor = permuted(stored.tensor, kept);
    part.tensor.data = view.data;
    part.axes.names.clear();
    for (const std::size_t axis : kept) part.axes.names.push_back(stored.axes.names[axis]);
    part.axes.names.insert(part.axes.names.begin() + space, {"d", "h", "w"});
    part.tensor.shape.insert(part.tensor.shape.begin() + space, {view.size.z, view.size.y, view.size.x});
    part.tensor.strides.insert(part.tensor.strides.begin() + space, {view.strides.z, view.strides.y, view.strides.x});
    return part;
}

std::optional<std::size_t> stackAxisOf(const Part& part) {
    if (part.kind() == Kind::volume) return part.axes.find("d");
    std::optional<std::size_t> innermost;
    for (const std::size_t axis : part.axes.indexAxes()) {
        if (part.tensor.shape[axis] > 1) innermost = axis;
    }
    return innermost;
}

std::vector<std::size_t> outerAxesOf(const Part& part) {
    std::vector<std::size_t> axes = part.axes.indexAxes();
    const std::optional<std::size_t> stack = stackAxisOf(part);
    std::erase_if(axes, [&](std::size_t axis) { return part.tensor.shape[axis] == 1 || axis == stack; });
    return axes;
}

Tensor inStandardOrder(const Part& part) { return permuted(part.tensor, standardOrder(part.axes)); }

Index elementAt(std::int64_t position, const Part& part) {
    const std::vector<std::size_t> order = standardOrder(part.axes);
    const Index ordered = unravel(position, permuted(part.tensor, order).shape);
    Index stored(ordered.size());
    for (std::size_t i = 0; i < order.size(); ++i) stored[order[i]] = ordered[i];
    return stored;
}

Tensor alignedTo(const Part& source, const Part& other, Fit fit) {
    try {
        return alignedByMeaning(source, other, fit);
    } catch (const InputError&) {
        // Two arrays of one shape go together, whatever their axes were taken for.
        if ((source.plain || other.plain) && source.tensor.shape == other.tensor.shape) return other.tensor;
        throw;
    }
}

}  // namespace cuscope::viewer
