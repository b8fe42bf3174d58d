#include "viewer/io/formats/png_indices.hpp"

#include <png.h>

#include <array>
#include <csetjmp>
#include <cstdio>
#include <new>

namespace cuscope::io {
namespace {

using Message = std::array<char, 128>;

void onError(png_structp png, png_const_charp text) {
    Message& message = *static_cast<Message*>(png_get_error_ptr(png));
    std::snprintf(message.data(), message.size(), "%s", text);
    png_longjmp(png, 1);
}

void getBytes(png_structp png, png_bytep data, std::size_t size) {
    const auto count = static_cast<std::int64_t>(size);
    if (static_cast<Input*>(png_get_io_ptr(png))->readSome(data, count) != count) png_error(png, "it is truncated");
}

/// libpng reports a failure by a long jump, so nothing here may have a destructor.
bool decode(png_structp png, png_infop info, Input& input, Raster& indices) {
    if (setjmp(png_jmpbuf(png)) != 0) return false;
    png_set_read_fn(png, &input, getBytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    png_set_packing(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (static_cast<std::int64_t>(png_get_rowbytes(png, info)) != indices.rowBytes()) {
        png_error(png, "it has two headers");
    }
    for (int pass = 0; pass < passes; ++pass) {
        for (std::int64_t y = 0; y < indices.shape().size.y; ++y) png_read_row(png, indices.row<png_byte>(y), nullptr);
    }
    return true;
}

}  // namespace

Raster decodePngIndices(const Shape& shape, Input& input) {
    Raster indices(shape);
    Message message{};
    const png_error_ptr onWarning = [](png_structp, png_const_charp) {};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &message, onError, onWarning);
    png_infop info = png_create_info_struct(png);
    const bool started = info != nullptr;
    const bool decoded = started && decode(png, info, input, indices);
    png_destroy_read_struct(&png, &info, nullptr);
    if (!started) throw std::bad_alloc();
    if (!decoded) throwDamaged("PNG", message.data());
    return indices;
}

}  // namespace cuscope::io
