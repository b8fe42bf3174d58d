#pragma once

#include <cuscope/video_frame.hpp>
#include <cuscope/view.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

#include "viewer/base/part.hpp"

namespace cuscope::io {

/// The shape of a file that has no header.
struct RawShape {
    Extent size;
    int channels = 1;
    Type type = Type::u8;
    std::optional<VideoFrame::Encoding> video;
};

/// Parses `WxH[xD][,CHANNELS]:TYPE`.
RawShape parseRawShape(std::string_view text);

struct ReadOptions {
    std::optional<Kind> kind;      ///< What an array is, where its shape allows several readings.
    std::optional<Layout> layout;  ///< Where an array's channels are.

    std::optional<RawShape> raw;  ///< Read the file as a dump of this shape.
    std::int64_t pitch = 0;       ///< Bytes between a dump's rows; 0 if there is no padding.
    std::int64_t skip = 0;        ///< Bytes before a dump's first row.
    VideoFrame::Matrix matrix = VideoFrame::Matrix::bt709;
    bool fullRange = false;

    /// The file holds ids: a palette picture gives its indices, as one channel, instead of its colours.
    bool asLabels = false;

    /// A file that would decode to more bytes than this is refused.
    std::int64_t sizeLimit = std::int64_t{8} << 30;
};

}  // namespace cuscope::io
