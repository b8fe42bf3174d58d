#pragma once

#include <algorithm>
#include <numeric>

#include "interop/src/tensor.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/typed_samples.hpp"

namespace cuscope::test {

/// A packed copy of some elements in the back end's memory. It has one axis, unless a shape is given.
struct PlacedTensor : Tensor {
    template <class T>
    PlacedTensor(const std::vector<T>& elements, Type elementType, const Index& lengths = {})
        : array(placed(View::packed(elements.data(), elementType, {std::ssize(elements)}, 1, Memory::host))) {
        if (!array.storage) array = engine().probe(array.view, nullptr);  // The CPU has only borrowed them.
        static_cast<Tensor&>(*this) = packedTensor(
            array.view.data, elementType, lengths.empty() ? Index{std::ssize(elements)} : lengths, array.view.memory);
    }

    Array array;
};

/// What `write(out)` leaves in the back end's memory. Throws if it writes past the end.
template <class T, class Write>
std::vector<T> written(std::int64_t count, const Write& write) {
    const std::int64_t bytes = count * std::int64_t{sizeof(T)};
    const PlacedTensor out(std::vector<std::uint8_t>(bytes + 16, 0x5a), Type::u8);
    write(static_cast<T*>(const_cast<void*>(out.data)));
    const Array host = engine().probe(out.array.view, nullptr);
    const auto* end = static_cast<const std::uint8_t*>(host.view.data) + bytes;
    if (std::count(end, end + 16, 0x5a) != 16) throw std::logic_error("a byte past the end was written");
    return {static_cast<const T*>(host.view.data), static_cast<const T*>(host.view.data) + count};
}

/// It has no more than about `elements`.
inline Index randomShape(unsigned rank, double elements, unsigned seed) {
    std::mt19937 random(seed);
    Index shape;
    for (unsigned left = rank; left > 0; --left) {
        const auto even = static_cast<unsigned>(std::ceil(std::pow(elements, 1.0 / left)));
        shape.push_back(static_cast<std::int64_t>(even - random() % (even / 2 + 1)));
        elements /= static_cast<double>(shape.back());
    }
    return shape;
}

/// Whole numbers in the back end's memory, with what they are in C order worked out by plain loops.
struct RandomTensor {
    /// With an order of the axes in memory, the innermost first, it is dense. Without one they are shuffled, and some
    /// are padded, reversed or broadcast.
    RandomTensor(Type type, const Index& shape, unsigned seed, std::vector<std::size_t> order = {})
        : tensor{nullptr, type, shape, Index(shape.size()), backend().memory()} {
        std::mt19937 random(seed);
        const bool dense = !order.empty();
        if (!dense) {
            order.resize(shape.size());
            std::iota(order.begin(), order.end(), std::size_t{0});
            std::shuffle(order.begin(), order.end(), random);
        }
        const std::int64_t half = sizeOf(realTypeOf(type));
        std::int64_t start = dense ? 0 : seed % 2 * half;
        std::int64_t span = sizeOf(type);
        for (const std::size_t axis : order) {
            const auto quirk = dense ? 9 : random() % 8;
            if (quirk == 0) continue;
            if (quirk == 1) span += half;
            tensor.strides[axis] = quirk == 2 ? -span : span;
            if (quirk == 2) start += (shape[axis] - 1) * span;
            span *= shape[axis];
        }
        const TypedSamples samples(realTypeOf(type), {span / half + 1}, 1, Arrangement::packed, seed);
        array = placed(samples.view);
        if (!array.storage) array = engine().probe(array.view, nullptr);
        tensor.data = static_cast<const char*>(array.view.data) + start;

        const std::int64_t count = std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies());
        bytes.resize(count * sizeOf(type));
        for (std::int64_t position = 0, size = sizeOf(type); position < count; ++position) {
            std::int64_t offset = start;
            std::int64_t rest = position;
            for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
                offset += rest % shape[axis] * tensor.strides[axis];
            values.push_back(samples.at(offset / half, 0, 0, 0));
            std::memcpy(&bytes[position * size], static_cast<const char*>(samples.view.data) + offset, size);
        }
    }

    /// The values at each position of an axis.
    std::vector<std::vector<double>> valuesAlong(std::size_t axis) const {
        std::int64_t inner = 1;
        for (std::size_t i = axis + 1; i < tensor.shape.size(); ++i) inner *= tensor.shape[i];
        std::vector<std::vector<double>> slices(tensor.shape[axis]);
        for (std::int64_t i = 0; i < std::ssize(values); ++i)
            slices[i / inner % tensor.shape[axis]].push_back(values[i]);
        return slices;
    }

    Tensor tensor;
    Array array;
    std::vector<double> values;  ///< Of complex elements, the real parts.
    std::vector<char> bytes;
};

}  // namespace cuscope::test
