#pragma once

#include <cuscope/view.hpp>

#include <cstdint>
#include <vector>

namespace cuscope {

/// An array of up to eight axes that someone else owns, as NumPy describes one. Unlike a View, it does not say which
/// axis is which: that follows from its shape, a Kind and a Layout.
struct Tensor {
    const void* data = nullptr;  ///< The element at index 0 of every axis.
    Type type = Type::u8;
    std::vector<std::int64_t> shape;    ///< The outermost axis first.
    std::vector<std::int64_t> strides;  ///< Bytes, signed, one for each axis. None means no padding.
    Memory memory = Memory::device;
};

enum class Kind { image, volume, points };

/// Whether channels are the innermost axis, or lie outside the picture's axes.
enum class Layout { hwc, chw };

}  // namespace cuscope
