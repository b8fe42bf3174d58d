#pragma once

#include <cuscope/texture_object.hpp>

#include "interop/src/format_table.hpp"

// What CUDA would reject or silently change. Each function throws an InputError that names the rule.
namespace cuscope {

/// `dimensions` is 0 for linear memory.
void checkSampling(const Sampling& sampling, const FormatRow& format, int dimensions, bool mipmapped);

/// Gives the view with its format and counts filled in.
ResourceView checkResourceView(ResourceView view, const ArrayShape& shape, Format format);

/// The format of a view's texels.
const FormatRow& formatOf(const View& texels);

}  // namespace cuscope
