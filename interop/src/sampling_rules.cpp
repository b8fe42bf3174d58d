#include "interop/src/sampling_rules.hpp"

#include <algorithm>

#include "interop/src/element.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

void require(bool holds, const char* rule) {
    if (!holds) throw InputError(rule);
}

}  // namespace

void checkSampling(const Sampling& s, const FormatRow& format, int dimensions, bool mipmapped) {
    const auto anyAxis = [&](int axes, auto... modes) {
        return std::any_of(s.address.begin(), s.address.begin() + axes,
                           [&](AddressMode a) { return ((a == modes) || ...); });
    };
    if (dimensions == 0) {
        require(s.filter == Filter::point, "linear memory cannot be filtered: use pitched memory or an array");
        require(!s.normalizedCoordinates, "linear memory takes integer indices, not normalized coordinates");
        require(!anyAxis(1, AddressMode::border, AddressMode::wrap, AddressMode::mirror),
                "linear memory has no address modes");
    }
    require(s.normalizedCoordinates || !anyAxis(dimensions, AddressMode::wrap, AddressMode::mirror),
            "wrap and mirror need normalized coordinates");
    require(s.normalizedCoordinates || !mipmapped, "a mipmapped array needs normalized coordinates");
    require(mipmapped || s.mipmapFilter == Filter::point, "a mipmap filter needs a mipmapped array");
    require(s.border == std::array<float, 4>{} || anyAxis(dimensions, AddressMode::border),
            "a border colour needs the border address mode");

    const bool floats = isFloat(format.type);
    require(!s.normalizedReads || (!floats && sizeOf(format.type) <= 2),
            "normalized reads need integers of 8 or 16 bits");
    require(floats || s.normalizedReads || (s.filter == Filter::point && s.mipmapFilter == Filter::point),
            "linear filtering needs a float result: a float format, or normalized reads");
    require(!s.srgb || (format.type == Type::u8 && s.normalizedReads),
            "sRGB needs unsigned 8-bit texels with normalized reads");
}

ResourceView checkResourceView(ResourceView view, const ArrayShape& shape, Format format) {
    const FormatRow& seen = rowOf(view.format.value_or(format));
    require(seen.channels == rowOf(format).channels && sizeOf(seen.format) == sizeOf(format),
            "a resource view's format must have the array's channel count and width");
    view.format = seen.format;

    const auto fit = [](int first, int& count, std::int64_t available, const char* what) {
        if (count == 0) count = static_cast<int>(available - first);
        if (first < 0 || count < 1 || std::int64_t{first} + count > available) {
            throw InputError(concat("a resource view's ", what, " must lie within the array's ", available));
        }
    };
    fit(view.firstLevel, view.levels, shape.levels, "levels");
    fit(view.firstLayer, view.layers, shape.layered ? shape.size.z : 1, "layers");
    return view;
}

const FormatRow& formatOf(const View& texels) {
    for (const FormatRow& row : formatTable()) {
        if (row.type == texels.type && row.channels == texels.channels) return row;
    }
    throw InputError(concat("a texture has 1, 2 or 4 channels of 8, 16 or 32 bits, not ", texels.channels, " x ",
                            nameOf(texels.type)));
}

}  // namespace cuscope
