#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// One id for each texel, from segments that may overlap. The smallest segment there has the texel, so that an organ
/// does not hide a lesion inside it.
class SegmentIds {
public:
    static constexpr int highestId = 0xffff;

    /// Calls `paintAll` to paint every segment, with ids from 1 to `highest`. If some overlap it is called again,
    /// since their sizes are then known.
    SegmentIds(std::int64_t texels, int highest, const ReadOptions& options,
               const std::function<void(SegmentIds&)>& paintAll);

    void paint(std::int64_t texel, int id) {
        if (type_ == Type::u8) return paint(reinterpret_cast<std::uint8_t*>(samples_.get())[texel], id);
        paint(reinterpret_cast<std::uint16_t*>(samples_.get())[texel], id);
    }

    Type type() const { return type_; }
    const std::shared_ptr<std::byte>& samples() const { return samples_; }

    /// Empty unless segments overlap.
    std::string_view note() const { return overlap_ ? "where its segments overlap, the smallest is shown" : ""; }

private:
    template <class T>
    void paint(T& texel, int id) {
        if (!sizesKnown_) ++sizes_[id];
        overlap_ = overlap_ || (texel != 0 && texel != id);
        if (texel == 0 || (sizesKnown_ && std::pair(sizes_[id], int{texel}) < std::pair(sizes_[texel], id))) {
            texel = static_cast<T>(id);
        }
    }

    Type type_;
    std::shared_ptr<std::byte> samples_;
    std::vector<std::int64_t> sizes_;  ///< By id.
    bool sizesKnown_ = false;
    bool overlap_ = false;
};

/// An opaque entry of `Part::labelColours`, from sRGB of 0 to 1.
std::uint32_t labelColour(double red, double green, double blue);

}  // namespace cuscope::io
