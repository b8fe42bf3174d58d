#include <png.h>

#include <array>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <new>
#include <string>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/unpacker.hpp"

namespace cuscope::io {
namespace {

/// Finds a cut anywhere in the file, and returns the EXIF block, which may follow the samples.
std::string walkChunks(Input& input) {
    constexpr std::int64_t largestExif = 65535;
    std::string exif;
    input.skip(8);
    for (std::string name; name != "IEND";) {
        const std::int64_t length = input.big(4);
        name = input.text(4);
        const std::int64_t next = input.position() + length + 4;  // Past the checksum.
        if (name == "eXIf" && length <= largestExif) exif = input.text(length);
        input.skip(next - input.position());
    }
    return exif;
}

class Libpng {
public:
    explicit Libpng(Input& input)
        : input_(input),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {
        if (info_ != nullptr) return;
        png_destroy_read_struct(&png_, nullptr, nullptr);
        throw std::bad_alloc();
    }
    Libpng(const Libpng&) = delete;
    Libpng& operator=(const Libpng&) = delete;
    ~Libpng() { png_destroy_read_struct(&png_, &info_, nullptr); }

    /// Calls `work(png, info)`. The library fails by a long jump to here, so nothing in it may need a destructor.
    template <class Work>
    auto run(Work work) {
        if (setjmp(png_jmpbuf(png_)) != 0) throwDamaged("PNG", message_.data());
        png_set_read_fn(png_, this, read);
        return work(png_, info_);
    }

private:
    static void fail(png_structp png, png_const_charp text) {
        auto& message = static_cast<Libpng*>(png_get_error_ptr(png))->message_;
        std::snprintf(message.data(), message.size(), "%s", text);
        png_longjmp(png, 1);
    }

    static void read(png_structp png, png_bytep data, std::size_t size) {
        auto& self = *static_cast<Libpng*>(png_get_io_ptr(png));
        const auto count = static_cast<std::int64_t>(size);
        if (self.input_.readSome(data, count) != count) png_error(png, "it is truncated");

        // After the last row the library inflates whatever is left, to reach the checksum.
        const png_uint_32 row = png_get_current_row_number(png);
        const bool pastRows = (row > 0 && row == png_get_image_height(png, self.info_)) ||
                              png_get_current_pass_number(png) == PNG_INTERLACE_ADAM7_PASSES;
        if (pastRows) self.surplus_ += count;
        if (self.surplus_ > mostSurplus / bestDeflateRatio) png_error(png, expandsTooFar);
    }

    Input& input_;
    std::array<char, 128> message_{};
    std::int64_t surplus_ = 0;  ///< Packed bytes.
    png_structp png_;
    png_infop info_;
};

struct Header {
    Shape shape;
    std::int64_t storedBytes;  ///< Before they are deflated.
    bool indices;              ///< The palette is not applied.
};

Header readHeader(png_structp png, png_infop info, bool wantsIndices) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_malloc_max(png, 0);
    // All but IHDR, PLTE, tRNS and IDAT are skipped, so text and profiles are never inflated.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png, info);

    const Extent size{png_get_image_width(png, info), png_get_image_height(png, info)};
    const int depth = png_get_bit_depth(png, info);
    const int stored = png_get_channels(png, info);
    const bool palette = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    const bool indices = palette && wantsIndices;
    const int channels = (palette ? 3 : stored) + (png_get_valid(png, info, PNG_INFO_tRNS) != 0 ? 1 : 0);
    return {{depth == 16 ? Type::u16 : Type::u8, size, indices ? 1 : channels},
            product({size.x, size.y, stored, depth}) / 8,
            indices};
}

void readRows(png_structp png, png_infop info, bool indices, Raster& raster) {
    (indices ? png_set_packing : png_set_expand)(png);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (static_cast<std::int64_t>(png_get_rowbytes(png, info)) != raster.rowBytes()) {
        png_error(png, "its chunks disagree about its channels");
    }
    for (int pass = 0; pass < passes; ++pass) {
        for (std::int64_t y = 0; y < raster.shape().size.y; ++y) png_read_row(png, raster.row<png_byte>(y), nullptr);
    }
}

}  // namespace

Part readPng(Input& input, const ReadOptions& options) {
    const Corner corner = exifCorner(walkChunks(input));
    input.seek(0);
    Libpng library(input);
    const Header header =
        library.run([&](png_structp png, png_infop info) { return readHeader(png, info, options.asLabels); });
    checkClaim(header.shape, header.storedBytes / bestDeflateRatio, input, options);

    Raster raster(header.shape);
    library.run([&](png_structp png, png_infop info) { readRows(png, info, header.indices, raster); });
    return upright(raster, corner).toImage(header.indices ? "PNG palette indices" : "PNG");
}

}  // namespace cuscope::io
