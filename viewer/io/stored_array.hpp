#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "viewer/io/stored_part.hpp"
#include "viewer/io/unpacker.hpp"

namespace cuscope::io {

/// NumPy's limit. A header with more axes is damaged.
constexpr std::size_t mostStoredAxes = 64;

/// How the elements of a plain array lie in a file. Its numbers may be absurdly large, but none is negative.
struct StoredArray {
    Type type = Type::u8;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;  ///< In elements.
    std::endian order = std::endian::little;

    /// With no padding, in C order or else in Fortran order.
    static StoredArray packed(Type type, std::vector<std::int64_t> shape, bool fortranOrder = false);

    /// From the first element to the end of the last. It saturates as `product` does.
    std::int64_t spanBytes() const;
};

/// Reads the array's span, which starts at the stream's position. Its axes are guessed, as `options` allow.
Part readArray(Unpacker& stream, const StoredArray& array, std::string format, const ReadOptions& options);

/// The entry of an array in a container. It is unreadable if no tensor can have that shape.
StoredPart arrayPart(std::string key, const StoredArray& array, StoredPart::Reader read);

}  // namespace cuscope::io
