#pragma once

#include "kernels/src/footprint.hpp"
#include "kernels/src/numbers.hpp"
#include "kernels/src/painting.hpp"

namespace cuscope {

/// The same for an id in every file and every run. Hues go round by the golden ratio, so neighbours are far apart.
CUSCOPE_SHARED Rgba8 labelColour(std::int64_t id) {
    const std::uint64_t turn = (static_cast<std::uint64_t>(id) - 1) * 0x9e3779b97f4a7c15ULL;
    return colourOfHue(static_cast<float>(turn >> 48) * (6.f / 65536), (id & 4) != 0 ? 0.6f : 0.85f);
}

struct LabelColour {
    std::int64_t id;
    Rgba8 colour;
};

struct LabelStyle {
    float opacity = 0.35f;
    int outline = 1;               ///< Pixels.
    std::int64_t highlighted = 0;  ///< An id, or 0.

    /// Ids that have colours of their own, in ascending order and in the kernel's memory.
    const LabelColour* colours = nullptr;
    int colourCount = 0;

    CUSCOPE_SHARED Rgba8 colourOf(std::int64_t id) const {
        for (int first = 0, end = colourCount; first < end;) {
            const int middle = (first + end) / 2;
            if (colours[middle].id == id) return colours[middle].colour;
            if (colours[middle].id < id) first = middle + 1;
            if (colours[middle].id > id) end = middle;
        }
        return labelColour(id);
    }
};

/// Tints the pixels of a painting by the labels under them. Ids are never blended, and 0 leaves a pixel as it is.
class LabelShader {
public:
    /// The painting's view holds the labels.
    LabelShader(const Painting& painting, LabelStyle style)
        : view_(painting.view),
          columns_(painting.columnMap()),
          rows_(painting.rowMap()),
          gridColumns_(painting.grid.columns),
          rowStride_(painting.tileRowStride()),
          style_(style) {}

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 under) const {
        const std::int64_t id = idAt(x, y);
        if (id == 0) return under;
        const bool highlighted = id == style_.highlighted;
        const int reach = highlighted ? 2 * (style_.outline > 0 ? style_.outline : 1) : style_.outline;
        const bool edge = reach > 0 && (idAt(x - reach, y) != id || idAt(x + reach, y) != id ||
                                        idAt(x, y - reach) != id || idAt(x, y + reach) != id);
        const float share = edge ? 1 : highlighted ? style_.opacity + 0.3f * (1 - style_.opacity) : style_.opacity;

        const Rgba8 tint = style_.colourOf(id);
        const auto blend = [&](int shift) {
            const auto from = static_cast<float>(under >> shift & 0xffU);
            return toByte(from + share * (static_cast<float>(tint >> shift & 0xffU) - from));
        };
        return rgba8(blend(0), blend(8), blend(16), blend(24));
    }

private:
    CUSCOPE_SHARED std::int64_t idAt(std::int64_t column, std::int64_t row) const {
        const Footprint x = middleOf(columns_.tiledFootprint(column), view_.size.x);
        const Footprint y = middleOf(rows_.tiledFootprint(row), view_.size.y);
        if (x.count == 0 || y.count == 0 || y.tile * gridColumns_ + x.tile >= view_.size.z) return 0;
        return loadLabel(view_.type,
                         static_cast<const char*>(view_.address(x.first, y.first, x.tile)) + y.tile * rowStride_);
    }

    /// Narrows a footprint to its middle texel.
    CUSCOPE_SHARED static Footprint middleOf(const Footprint& whole, std::int64_t tileLength) {
        const std::int64_t middle = whole.first + whole.count / 2;
        const std::int64_t further = middle < tileLength ? 0 : middle / tileLength;
        return {whole.tile + further, middle - further * tileLength, whole.count == 0 ? 0 : 1};
    }

    View view_;
    AxisMap columns_;
    AxisMap rows_;
    std::int64_t gridColumns_;
    std::int64_t rowStride_;
    LabelStyle style_;
};

}  // namespace cuscope
