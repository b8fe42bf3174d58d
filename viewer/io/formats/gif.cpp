#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/raster.hpp"

// stb_image loses the colour of transparent texels, and swaps red and blue around a frame smaller than the canvas.
namespace cuscope::io {
namespace {

void skipSubBlocks(Input& input) {
    for (int length = input.byte(); length != 0; length = input.byte()) input.skip(length);
}

void skipColourTable(Input& input, int flags) {
    if ((flags & 0x80) != 0) input.skip(3 * (2 << (flags & 7)));
}

/// Finds a cut anywhere in the file, though only the first frame is decoded.
void walkBlocks(Input& input) {
    input.skip(10);
    const int screenFlags = input.byte();
    input.skip(2);
    skipColourTable(input, screenFlags);
    for (int introducer = input.byte(); introducer == ',' || introducer == '!'; introducer = input.byte()) {
        if (introducer == ',') {
            input.skip(8);
            skipColourTable(input, input.byte());
        }
        input.skip(1);  // A frame's code size, or an extension's label.
        skipSubBlocks(input);
    }
}

[[noreturn]] void throwGifError(int code) {
    const char* cause = GifErrorString(code);
    throwDamaged("GIF", cause != nullptr ? cause : "it does not decode");
}

void check(const GifFileType& gif, int status) {
    if (status == GIF_ERROR) throwGifError(gif.Error);
}

struct Close {
    void operator()(GifFileType* gif) const { DGifCloseFile(gif, nullptr); }
};

std::unique_ptr<GifFileType, Close> open(Input& input) {
    const InputFunc read = [](GifFileType* gif, GifByteType* bytes, int count) {
        return static_cast<int>(static_cast<Input*>(gif->UserData)->readSome(bytes, count));
    };
    int error = 0;
    std::unique_ptr<GifFileType, Close> gif(DGifOpen(&input, read, &error));
    if (!gif) throwGifError(error);
    return gif;
}

/// Reads up to the first frame's samples, and returns its transparent index.
int seekFirstFrame(GifFileType& gif) {
    GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
    while (true) {
        GifRecordType record{};
        check(gif, DGifGetRecordType(&gif, &record));
        if (record == IMAGE_DESC_RECORD_TYPE) break;
        if (record != EXTENSION_RECORD_TYPE) throwDamaged("GIF", "it has no frame");

        int label = 0;
        GifByteType* block = nullptr;  // Its length, then its bytes.
        check(gif, DGifGetExtension(&gif, &label, &block));
        if (label == GRAPHICS_EXT_FUNC_CODE && block != nullptr) DGifExtensionToGCB(block[0], block + 1, &control);
        while (block != nullptr) check(gif, DGifGetExtensionNext(&gif, &block));
    }
    check(gif, DGifGetImageDesc(&gif));
    return control.TransparentColor;
}

using Palette = std::array<std::array<std::uint8_t, 4>, 256>;

/// Indices that the map lacks are grey levels.
Palette paletteOf(const ColorMapObject* map, int transparent) {
    Palette palette;
    for (int i = 0; i < 256; ++i) {
        const auto level = static_cast<GifByteType>(i);
        const GifColorType colour =
            map != nullptr && i < map->ColorCount ? map->Colors[i] : GifColorType{level, level, level};
        palette[i] = {colour.Red, colour.Green, colour.Blue, static_cast<std::uint8_t>(i == transparent ? 0 : 255)};
    }
    return palette;
}

struct Pass {
    int firstRow;
    int step;
};

}  // namespace

Part readGif(Input& input, const ReadOptions& options) {
    walkBlocks(input);
    input.seek(0);
    const auto gif = open(input);
    const int transparent = seekFirstFrame(*gif);
    const GifImageDesc& frame = gif->Image;
    if (frame.Width == 0 || frame.Height == 0) throwDamaged("GIF", "its first frame is empty");

    const Extent size{std::max(gif->SWidth, frame.Left + frame.Width),
                      std::max(gif->SHeight, frame.Top + frame.Height)};
    const int channels = transparent == NO_TRANSPARENT_COLOR ? 3 : 4;
    const Shape shape{Type::u8, size, channels};
    checkClaim(shape, product({frame.Width, frame.Height}) / bestLzwRatio, input, options);

    Raster raster(shape);
    const Palette palette = paletteOf(frame.ColorMap != nullptr ? frame.ColorMap : gif->SColorMap, transparent);
    if (size != Extent{frame.Width, frame.Height}) {
        const auto around =
            channels == 4 ? palette[transparent] : paletteOf(gif->SColorMap, transparent)[gif->SBackGroundColor];
        for (std::int64_t i = 0; i < size.count(); ++i)
            std::memcpy(raster.data() + i * channels, around.data(), channels);
    }

    const auto passes = frame.Interlace ? std::vector<Pass>{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : std::vector<Pass>{{0, 1}};
    std::vector<GifPixelType> indices(frame.Width);
    for (const Pass& pass : passes) {
        for (int y = pass.firstRow; y < frame.Height; y += pass.step) {
            check(*gif, DGifGetLine(gif.get(), indices.data(), frame.Width));
            std::byte* row = raster.row(frame.Top + y) + frame.Left * channels;
            for (int x = 0; x < frame.Width; ++x) std::memcpy(row + x * channels, palette[indices[x]].data(), channels);
        }
    }
    return raster.toImage("GIF");
}

}  // namespace cuscope::io
