#include "viewer/io/faces.hpp"

#include <algorithm>

#include "viewer/io/raster.hpp"

namespace cuscope::io {

void Faces::add(std::span<const std::int64_t> corners) {
    for (std::size_t last = 2; last < corners.size(); ++last) {
        for (const std::int64_t index : {corners[0], corners[last - 1], corners[last]})
            indices_.push_back(static_cast<std::int32_t>(std::clamp<std::int64_t>(index, -1, INT32_MAX)));
    }
    checkSizeLimit(std::ssize(indices_) * sizeOf(Type::i32), options_);
}

Part Faces::attachTo(Part points) {
    if (indices_.empty() || elementCount(points.tensor) == 0) return points;
    const auto indices = std::make_shared<std::vector<std::int32_t>>(std::move(indices_));
    const Tensor faces = packedTensor(indices->data(), Type::i32, {1, std::ssize(*indices) / 3, 3}, Memory::host);
    points.faces = std::make_shared<Part>(Part{faces, indices, Axes::parse("lmn")});
    return points;
}

}  // namespace cuscope::io
