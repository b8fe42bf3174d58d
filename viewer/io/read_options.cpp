#include "viewer/io/read_options.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <utility>

#include "interop/src/view_rules.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

/// The text before and after the first `separator`, with `otherwise` in place of the latter if there is none.
std::pair<std::string_view, std::string_view> splitOnce(std::string_view text, char separator,
                                                        std::string_view otherwise = {}) {
    const std::size_t at = text.find(separator);
    return {text.substr(0, at), at == std::string_view::npos ? otherwise : text.substr(at + 1)};
}

}  // namespace

RawShape parseRawShape(std::string_view text) {
    const auto refusal = [&](std::string_view rule) {
        return InputError(fmt::format("{} is not a raw shape: {}", quote(text), rule));
    };
    const auto positive = [&](std::string_view number) {
        const auto value = parseNumber<std::int64_t>(number).value_or(0);
        if (value < 1) throw refusal("the form is WxH[xD][,CHANNELS]:TYPE, as in 1920x1080,3:f32");
        return value;
    };
    const auto [counts, typeName] = splitOnce(text, ':');
    const auto [size, channels] = splitOnce(counts, ',', "1");
    const auto [width, heightAndDepth] = splitOnce(size, 'x');
    const auto [height, depth] = splitOnce(heightAndDepth, 'x', "1");

    RawShape shape{.size = {positive(width), positive(height), positive(depth)}};
    if (!std::in_range<int>(positive(channels))) throw refusal("there are too many channels");
    shape.channels = static_cast<int>(positive(channels));

    if (typeName == "nv12" || typeName == "p010") {
        if (shape.size.z != 1 || shape.channels != 1) throw refusal("a video frame has only a width and a height");
        shape.video = typeName == "nv12" ? VideoFrame::Encoding::nv12 : VideoFrame::Encoding::p010;
        shape.type = typeName == "nv12" ? Type::u8 : Type::u16;
    } else if (const auto type = typeNamed(typeName)) {
        shape.type = *type;
    } else {
        throw refusal(
            "it ends in :TYPE, one of bool u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64 f8e4m3 f8e5m2 c64 c128 nv12 "
            "p010");
    }
    return shape;
}

}  // namespace cuscope::io
