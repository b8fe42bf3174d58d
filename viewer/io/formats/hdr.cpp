#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/stb_decoder.hpp"

namespace cuscope::io {
namespace {

constexpr std::string_view format = "Radiance HDR";

/// `axes` is the two directions of the resolution line, in which Y points up.
Corner cornerOf(std::string_view axes) {
    constexpr std::array<std::string_view, 8> inExifOrder{"-Y+X", "-Y-X", "+Y-X", "+Y+X",
                                                          "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    const auto found = std::ranges::find(inExifOrder, axes);
    if (found == inExifOrder.end()) throwDamaged(format, "it has no resolution line");
    return cornerNumbered(static_cast<int>(found - inExifOrder.begin()) + 1);
}

/// A run-length encoded row starts with 2, 2 and its width. Other files hold four bytes for each texel.
bool isRunLengthEncoded(Input& input, std::int64_t width) {
    if (width < 8 || width > 0x7fff) return false;
    const std::int64_t start = input.position();
    const std::uint32_t head = input.big(4);
    input.seek(start);
    return head >> 15 == 0x0202U << 1;
}

void walkRuns(Input& input, Extent size) {
    for (std::int64_t y = 0; y < size.y; ++y) {
        if (input.big(4) != (0x02020000 | size.x)) throwDamaged(format, "a row has the wrong length");
        for (std::int64_t left = 4 * size.x; left > 0;) {
            const int code = input.byte();
            if (code == 0) throwDamaged(format, "a run is empty");
            input.skip(code > 128 ? 1 : code);
            left -= code > 128 ? code - 128 : code;
        }
    }
}

}  // namespace

Part readHdr(Input& input, const ReadOptions& options) {
    HeaderText header(input, format);
    for (std::string line = header.line(); !line.empty(); line = header.line()) {
        if (line.starts_with("FORMAT=") && line.find("32-bit_rle_rgbe") == std::string::npos) {
            throw InputError(fmt::format("Radiance {} is not supported, only RGBE", quote(line)));
        }
    }
    const std::string rowAxis = header.word();
    const std::int64_t rows = header.integer("the number of rows");
    const std::string columnAxis = header.word();
    const Shape shape{Type::f32, {header.integer("the length of a row"), rows}, 3};
    header.line();
    const Corner corner = cornerOf(rowAxis + columnAxis);

    const std::int64_t start = input.position();
    const bool encoded = isRunLengthEncoded(input, shape.size.x);
    checkClaim(shape, encoded ? 0 : product({shape.size.x, rows, 4}), input, options);
    if (encoded) walkRuns(input, shape.size);
    input.seek(start);

    // stb_image knows two program names and one orientation.
    const std::string plainHeader =
        fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", rows, shape.size.x);
    return asLinearLight(upright(decodeWithStb(format, shape, input, plainHeader), corner).toImage("Radiance HDR"));
}

}  // namespace cuscope::io
