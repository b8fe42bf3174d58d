#include "tests/viewer/io/sample_files.hpp"

#include <gif_lib.h>
#include <png.h>
#include <zlib.h>

#include <array>
#include <cstdio>
#include <cstdlib>

// It needs <cstdio> before it.
#include <jpeglib.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

namespace cuscope::test {
namespace {

void append(void* file, void* data, int size) {
    static_cast<std::string*>(file)->append(static_cast<char*>(data), size);
}

}  // namespace

std::string bytes(std::initializer_list<int> values) { return {values.begin(), values.end()}; }

std::string repeated(const std::string& piece, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += piece;
    return all;
}

std::string littleEndian(int width, std::initializer_list<std::int64_t> values) {
    std::string result;
    for (const std::int64_t value : values) {
        for (int i = 0; i < width; ++i) result += static_cast<char>(value >> (8 * i));
    }
    return result;
}

std::string bigEndian(int width, std::initializer_list<std::int64_t> values) {
    std::string result;
    for (const std::int64_t value : values) {
        for (int i = width - 1; i >= 0; --i) result += static_cast<char>(value >> (8 * i));
    }
    return result;
}

Picture Picture::varied(int width, int height, int channels) {
    Picture picture{width, height, channels, {}};
    for (int i = 0; i < width * height * channels; ++i)
        picture.samples.push_back(i < 3 * channels ? 200 : i * 37 % 251);
    return picture;
}

std::string PngFile::encode() const {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const png_rw_ptr write = [](png_structp to, png_bytep data, std::size_t size) {
        append(png_get_io_ptr(to), data, static_cast<int>(size));
    };
    png_set_write_fn(png, &file, write, [](png_structp) {});
    png_set_IHDR(png, info, width, height, depth, colourType, interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0,
                 0);
    if (!palette.empty())
        png_set_PLTE(png, info, reinterpret_cast<png_const_colorp>(palette.data()), palette.size() / 3);
    if (!paletteAlpha.empty()) {
        png_set_tRNS(png, info, reinterpret_cast<png_const_bytep>(paletteAlpha.data()), paletteAlpha.size(), nullptr);
    }
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (int y = 0; y < height; ++y)
            png_write_row(png, reinterpret_cast<png_const_bytep>(&rows[rows.size() / height * y]));
    }
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

std::string pngChunk(const std::string& name, const std::string& data) {
    const std::string chunk = name + data;
    const std::int64_t sum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
    return bigEndian(4, {std::ssize(data)}) + chunk + bigEndian(4, {sum});
}

std::string JpegFile::encode() const {
    jpeg_error_mgr errors{};
    jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&encoder);
    unsigned char* stream = nullptr;
    unsigned long size = 0;
    jpeg_mem_dest(&encoder, &stream, &size);
    encoder.image_width = picture.width;
    encoder.image_height = picture.height;
    encoder.input_components = picture.channels;
    encoder.in_color_space = picture.channels == 1 ? JCS_GRAYSCALE : picture.channels == 3 ? JCS_RGB : JCS_CMYK;
    jpeg_set_defaults(&encoder);
    if (picture.channels == 4) jpeg_set_colorspace(&encoder, JCS_YCCK);
    jpeg_set_quality(&encoder, 100, TRUE);
    if (progressive) jpeg_simple_progression(&encoder);

    jpeg_start_compress(&encoder, TRUE);
    std::vector<std::uint8_t> samples = picture.samples;
    for (int y = 0; y < picture.height; ++y) {
        JSAMPROW row = &samples[y * picture.width * picture.channels];
        jpeg_write_scanlines(&encoder, &row, 1);
    }
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    std::string file(stream, stream + size);
    std::free(stream);
    return file;
}

std::string GifFile::encode() const {
    std::string file;
    const OutputFunc write = [](GifFileType* to, const GifByteType* data, int size) {
        static_cast<std::string*>(to->UserData)->append(data, data + size);
        return size;
    };
    GifFileType* gif = EGifOpen(&file, write, nullptr);
    EGifSetGifVersion(gif, true);
    ColorMapObject* map = GifMakeMapObject(4, reinterpret_cast<const GifColorType*>(palette.data()));
    EGifPutScreenDesc(gif, left + indices.width, indices.height, 8, background, map);
    GifFreeMapObject(map);

    const GraphicsControlBlock control{.TransparentColor = transparent};
    std::array<GifByteType, 4> extension{};
    EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, EGifGCBToExtension(&control, extension.data()), extension.data());

    EGifPutImageDesc(gif, left, 0, indices.width, indices.height, interlaced, nullptr);
    std::vector<std::uint8_t> rows = indices.samples;
    const auto passOf = [&](int y) { return !interlaced || y % 8 == 0 ? 0 : y % 4 == 0 ? 1 : y % 2 == 0 ? 2 : 3; };
    for (int pass = 0; pass < 4; ++pass) {
        for (int y = 0; y < indices.height; ++y) {
            if (passOf(y) == pass) EGifPutLine(gif, &rows[y * indices.width], indices.width);
        }
    }
    EGifCloseFile(gif, nullptr);
    return file;
}

std::string encodeJpeg(const Picture& picture) {
    std::string file;
    stbi_write_jpg_to_func(append, &file, picture.width, picture.height, picture.channels, picture.samples.data(), 100);
    return file;
}

std::string encodeBmp(const Picture& picture) {
    std::string file;
    stbi_write_bmp_to_func(append, &file, picture.width, picture.height, picture.channels, picture.samples.data());
    return file;
}

std::string encodeTga(const Picture& picture, bool runLengthEncoded) {
    std::string file;
    stbi_write_tga_with_rle = runLengthEncoded ? 1 : 0;
    stbi_write_tga_to_func(append, &file, picture.width, picture.height, picture.channels, picture.samples.data());
    return file;
}

std::string encodeHdr(int width, int height, const std::vector<float>& rgb) {
    std::string file;
    stbi_write_hdr_to_func(append, &file, width, height, 3, rgb.data());
    return file;
}

}  // namespace cuscope::test
