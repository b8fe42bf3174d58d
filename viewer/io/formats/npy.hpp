#pragma once

#include <cstdint>
#include <string_view>

#include "viewer/io/stored_array.hpp"
#include "viewer/io/unpacker.hpp"

namespace cuscope::io {

/// An array that has a NumPy type string, such as "<f4". Throws an InputError for a type that cannot be shown.
StoredArray numpyArray(std::string_view typeString, std::vector<std::int64_t> shape, bool fortranOrder);

/// Reads a .npy of `fileBytes` from its first byte up to its elements.
StoredArray readNpyHeader(Unpacker& stream, std::int64_t fileBytes);

}  // namespace cuscope::io
