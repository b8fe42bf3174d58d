#include <cuscope/error.hpp>

#include <png.h>

#include <csetjmp>
#include <sstream>
#include <system_error>

#include "interop/src/view_rules.hpp"
#include "viewer/io/atomic_write.hpp"
#include "viewer/io/write_file.hpp"

namespace cuscope::io {
namespace {

void putBytes(png_structp png, png_bytep bytes, std::size_t count) {
    auto& out = *static_cast<std::ostream*>(png_get_io_ptr(png));
    if (!out.write(reinterpret_cast<const char*>(bytes), static_cast<std::streamsize>(count))) png_longjmp(png, 1);
}

/// libpng reports a failure by a long jump, so nothing here may have a destructor.
bool encode(png_structp png, png_infop info, const View& pixels, std::ostream& out) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_write_fn(png, &out, putBytes, [](png_structp) {});
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);

    // Several times faster than the defaults, which try every filter on every row, for a slightly larger file.
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_buffer_size(png, 1 << 18);

    png_set_IHDR(png, info, pixels.size.x, pixels.size.y, 8, PNG_COLOR_TYPE_RGB_ALPHA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (std::int64_t y = 0; y < pixels.size.y; ++y) {
        png_write_row(png, static_cast<png_const_bytep>(pixels.address(0, y)));
    }
    png_write_end(png, nullptr);
    return true;
}

void putPng(const View& pixels, std::ostream& out) {
    validate(pixels);
    if (pixels.type != Type::u8 || pixels.channels != 4 || pixels.memory != Memory::host || !hasPackedRows(pixels) ||
        pixels.size.z != 1 || pixels.size.x > PNG_UINT_31_MAX || pixels.size.y > PNG_UINT_31_MAX) {
        throw InputError("a PNG is written from one slice of packed u8 RGBA on the host, under 2^31 texels a side");
    }
    const png_error_ptr onError = [](png_structp failed, png_const_charp) { png_longjmp(failed, 1); };
    const png_error_ptr onWarning = [](png_structp, png_const_charp) {};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, onError, onWarning);
    png_infop info = png_create_info_struct(png);
    const bool encoded = info != nullptr && encode(png, info, pixels, out);
    png_destroy_write_struct(&png, &info);

    // With sound arguments and a sound stream, all that libpng can lack is memory.
    if (!encoded && out) throw std::system_error(std::make_error_code(std::errc::not_enough_memory));
}

}  // namespace

void writePng(const std::filesystem::path& path, const View& pixels) {
    writeAtomically(path, [&](std::ostream& out) { putPng(pixels, out); });
}

std::string encodePng(const View& pixels) {
    std::ostringstream out;
    putPng(pixels, out);
    if (!out) throw std::bad_alloc();
    return std::move(out).str();
}

}  // namespace cuscope::io
