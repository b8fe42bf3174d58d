#include "viewer/io/stored_array.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <utility>

#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// Without the leading axes of length 1 that take it above the highest rank.
std::vector<std::int64_t> shapeOf(const StoredArray& array) {
    std::vector<std::int64_t> shape = array.shape;
    while (shape.size() > highestRank && shape.front() == 1) shape.erase(shape.begin());
    return shape;
}

}  // namespace

StoredArray StoredArray::packed(Type type, std::vector<std::int64_t> shape, bool fortranOrder) {
    const std::size_t rank = shape.size();
    StoredArray array{type, std::move(shape), std::vector<std::int64_t>(rank)};
    std::int64_t stride = 1;
    for (std::size_t i = 0; i < rank; ++i) {
        const std::size_t axis = fortranOrder ? i : rank - 1 - i;
        array.strides[axis] = stride;
        stride = product({stride, array.shape[axis]});
    }
    return array;
}

std::int64_t StoredArray::spanBytes() const {
    std::int64_t elements = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 0) return 0;
        // The product with 1 keeps the sum from overflowing.
        elements = product({1, elements + product({shape[axis] - 1, strides[axis]})});
    }
    return product({elements, sizeOf(type)});
}

Part readArray(Unpacker& stream, const StoredArray& array, std::string format, const ReadOptions& options) {
    const std::int64_t bytes = array.spanBytes();
    // A broadcast array is small in the file, but all that looks at it works through its whole shape.
    std::int64_t expandedBytes = sizeOf(array.type);
    for (const std::int64_t length : array.shape) expandedBytes = product({expandedBytes, length});
    checkSizeLimit(std::max(bytes, expandedBytes), options);
    stream.checkHolds(bytes);

    const std::shared_ptr<std::byte> elements = allocate(bytes);
    Tensor tensor = packedTensor(elements.get(), array.type, shapeOf(array), Memory::host);
    const std::size_t dropped = array.shape.size() - tensor.shape.size();
    for (std::size_t axis = 0; axis < tensor.shape.size() && bytes > 0; ++axis) {
        if (tensor.shape[axis] > 1) tensor.strides[axis] = array.strides[dropped + axis] * sizeOf(array.type);
    }
    Part part = partOf(tensor, elements, options.kind, options.layout);
    validate(part.axes, part.tensor);
    part.format = std::move(format);

    stream.read(elements.get(), bytes);
    toNativeOrder(elements.get(), bytes, array.type, array.order);
    return part;
}

StoredPart arrayPart(std::string key, const StoredArray& array, StoredPart::Reader read) {
    Tensor tensor;
    try {
        tensor = packedTensor(nullptr, array.type, shapeOf(array), Memory::host);
    } catch (const InputError& error) {
        return unreadablePart(std::move(key), error.what());
    }
    return {std::move(key), std::move(read), array.type, std::move(tensor.shape)};
}

}  // namespace cuscope::io
