#pragma once

#include <cuscope/format.hpp>
#include <cuscope/view.hpp>

#include <span>

namespace cuscope {

/// Everything that follows from a format. CUDA's channel description follows from `type` and `channels`.
struct FormatRow {
    Format format;
    Type type;
    int channels;
    unsigned glInternalFormat;
    unsigned glLayout;
    unsigned glType;
    unsigned dxgiFormat;  ///< As a number, since only Windows has the header that names it.
};

/// In the order of `Format`.
std::span<const FormatRow> formatTable();

inline const FormatRow& rowOf(Format format) { return formatTable()[static_cast<std::size_t>(format)]; }

}  // namespace cuscope
