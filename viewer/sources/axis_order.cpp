#include "viewer/sources/axis_order.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include <algorithm>
#include <cmath>

#include "interop/src/text.hpp"

namespace cuscope::viewer {
namespace {

glm::dvec3 vectorOf(const std::array<double, 3>& v) { return {v[0], v[1], v[2]}; }

glm::dvec3 placeOf(Texel voxel, const io::Decoded& volume, const io::Orientation& orientation) {
    glm::dvec3 place = vectorOf(orientation.origin);
    for (int axis = 0; axis < 3; ++axis) {
        place += static_cast<double>(voxel[axis]) * volume.spacing[axis] * vectorOf(orientation.axes[axis]);
    }
    return place;
}

}  // namespace

AxisOrder AxisOrder::toward(const std::array<std::array<double, 3>, 3>& directions, const io::Orientation& stored) {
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

Texel AxisOrder::toStored(Texel texel, Extent size) const {
    Texel stored;
    for (int i = 0; i < 3; ++i) stored[axes[i]] = flips[i] ? size[i] - 1 - texel[i] : texel[i];
    return stored;
}

Texel AxisOrder::fromStored(Texel stored, Extent size) const {
    Texel texel;
    for (int i = 0; i < 3; ++i) texel[i] = flips[i] ? size[i] - 1 - stored[axes[i]] : stored[axes[i]];
    return texel;
}

char sideOf(const std::array<double, 3>& direction) {
    const auto largest = std::max_element(direction.begin(), direction.end(),
                                          [](double a, double b) { return std::abs(a) < std::abs(b); });
    return (*largest > 0 ? "LPS" : "RAI")[largest - direction.begin()];
}

AxisOrder alignment(const io::Decoded& other, const io::Decoded& scan) {
    const bool oriented = other.orientation && scan.orientation;
    const AxisOrder order = oriented ? AxisOrder::toward(scan.orientation->axes, *other.orientation) : AxisOrder{};
    const Extent size = scan.view.size;
    if (order.apply(other.view).size != size)
        throw InputError(concat("the sizes differ, ", size, " against ", other.view.size));

    // If the corners meet, so does all between them.
    for (int corner = 0; oriented && corner < 8; ++corner) {
        const Texel voxel{(corner & 1) * (size.x - 1), (corner >> 1 & 1) * (size.y - 1), (corner >> 2) * (size.z - 1)};
        const double apart = glm::distance(placeOf(voxel, scan, *scan.orientation),
                                           placeOf(order.toStored(voxel, size), other, *other.orientation));
        if (apart > *std::min_element(scan.spacing.begin(), scan.spacing.end()) / 2) {
            throw InputError(
                fmt::format("the voxels lie {:.3g} mm apart in the patient, so resample one onto the other", apart));
        }
    }
    return order;
}

}  // namespace cuscope::viewer
