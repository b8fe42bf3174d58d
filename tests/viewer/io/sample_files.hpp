#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

// Files made by the encoders of libpng, libjpeg, giflib and stb_image_write.
namespace cuscope::test {

std::string bytes(std::initializer_list<int> values);

std::string repeated(const std::string& piece, int times);

/// Each value in `width` bytes.
std::string littleEndian(int width, std::initializer_list<std::int64_t> values);
std::string bigEndian(int width, std::initializer_list<std::int64_t> values);

/// The elements as they lie in memory.
template <class T>
std::string bytesOf(const std::vector<T>& elements) {
    return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(T)};
}

/// Packed 8-bit samples.
struct Picture {
    int width;
    int height;
    int channels;
    std::vector<std::uint8_t> samples;

    /// Neighbouring samples all differ, but for a run at the start.
    static Picture varied(int width, int height, int channels);

    std::vector<double> values() const { return {samples.begin(), samples.end()}; }
};

struct PngFile {
    int width;
    int height;
    int depth;
    int colourType;
    std::string rows;  ///< As stored, without the filter bytes.
    std::string palette;
    std::string paletteAlpha;
    bool interlaced = false;

    std::string encode() const;
};

/// With its length and checksum.
std::string pngChunk(const std::string& name, const std::string& data);

/// At the best quality. Four channels are inverted inks, which are stored as YCCK.
struct JpegFile {
    Picture picture;
    bool progressive = false;

    std::string encode() const;
};

/// One frame of four-colour indices at (`left`, 0), on a canvas that ends where it does.
struct GifFile {
    Picture indices;
    std::string palette;
    int left = 0;
    int background = 0;
    int transparent = -1;
    bool interlaced = false;

    std::string encode() const;
};

std::string encodeJpeg(const Picture& picture);
std::string encodeBmp(const Picture& picture);
std::string encodeTga(const Picture& picture, bool runLengthEncoded);
std::string encodeHdr(int width, int height, const std::vector<float>& rgb);

}  // namespace cuscope::test
