#pragma once

#include <cuscope/view.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace cuscope {

/// The inverse of `nameOf`.
std::optional<Type> typeNamed(std::string_view name);

/// Throws an InputError that names the rule a view breaks.
void validate(const View& view);

/// True if each row is one run of interleaved samples.
bool hasPackedRows(const View& view);

/// True if all samples are one run, in the order of `View::packed`.
bool isPacked(const View& view);

/// The bytes that `View::packed` would need for the same samples.
std::int64_t packedBytes(const View& view);

/// The smallest block that holds every sample. `offset` is from `data`, and is negative if a stride is.
struct ByteSpan {
    std::int64_t offset;
    std::int64_t size;
};
ByteSpan byteSpan(const View& view, std::int64_t items = 1, std::int64_t itemStride = 0);

}  // namespace cuscope
