#include "viewer/web/encoding.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#include <jpeglib.h>

#include "viewer/io/write_file.hpp"

namespace cuscope::web {
namespace {

/// libjpeg reports a failure by a long jump, so nothing here may have a destructor.
bool compress(jpeg_compress_struct& encoder, const Bitmap& bitmap, int quality, unsigned char*& bytes,
              unsigned long& count) {
    std::jmp_buf failed;
    encoder.client_data = &failed;
    encoder.err->error_exit = [](j_common_ptr self) {
        std::longjmp(*static_cast<std::jmp_buf*>(self->client_data), 1);
    };
    if (setjmp(failed) != 0) return false;

    jpeg_create_compress(&encoder);
    jpeg_mem_dest(&encoder, &bytes, &count);
    encoder.image_width = bitmap.size.x;
    encoder.image_height = bitmap.size.y;
    encoder.input_components = 4;
    encoder.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, quality, TRUE);
    jpeg_start_compress(&encoder, TRUE);
    while (encoder.next_scanline < encoder.image_height) {
        auto* row = reinterpret_cast<JSAMPROW>(const_cast<Rgba8*>(bitmap.row(encoder.next_scanline)));
        jpeg_write_scanlines(&encoder, &row, 1);
    }
    jpeg_finish_compress(&encoder);
    return true;
}

}  // namespace

std::string pngOf(const Bitmap& bitmap, Rect region) {
    return io::encodePng(View::packed(bitmap.pixels.data(), Type::u8, bitmap.size, 4, Memory::host)
                             .crop(region.x, region.y, region.width, region.height));
}

std::string jpegOf(const Bitmap& bitmap, int quality) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
    unsigned char* bytes = nullptr;
    unsigned long count = 0;
    const bool compressed = compress(encoder, bitmap, quality, bytes, count);
    jpeg_destroy_compress(&encoder);
    // With sound arguments, all that libjpeg can lack is memory. Then `bytes` may be one that it has freed.
    if (!compressed) throw std::bad_alloc();
    const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
    return {reinterpret_cast<const char*>(bytes), count};
}

}  // namespace cuscope::web
