#pragma once

#include <png.h>
#include <cuscope/view.hpp>

#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/src/rgba8.hpp"
#include "tests/support/scratch_folder.hpp"

// Files that are written and read with no help from the viewer.
namespace cuscope::test {

struct Picture {
    Extent size;
    std::vector<Rgba8> pixels;

    Rgba8 at(std::int64_t x, std::int64_t y) const { return pixels.at(y * size.x + x); }
};

inline std::string savePng(const std::filesystem::path& path, Extent size, int channels, const void* samples) {
    constexpr png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
    png_image image{nullptr,
                    PNG_IMAGE_VERSION,
                    static_cast<png_uint_32>(size.x),
                    static_cast<png_uint_32>(size.y),
                    formats[channels - 1],
                    PNG_IMAGE_FLAG_FAST};
    // Through memory, since libpng opens a file by its narrow name.
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(bytes, '\0');
    if (png_image_write_to_memory(&image, file.data(), &bytes, 0, samples, 0, nullptr) == 0)
        throw std::runtime_error(image.message);
    std::ofstream(path, std::ios::binary).write(file.data(), static_cast<std::streamsize>(bytes));
    return FilePath{path};
}

inline std::string savePlainPng(const std::filesystem::path& path, Extent size, Rgba8 colour) {
    return savePng(path, size, 4, std::vector(size.count(), colour).data());
}

inline Picture loadPng(const std::filesystem::path& path) {
    png_image image{nullptr, PNG_IMAGE_VERSION};
    const std::string file = contentsOf(path);
    if (png_image_begin_read_from_memory(&image, file.data(), file.size()) == 0)
        throw std::runtime_error(image.message);
    image.format = PNG_FORMAT_RGBA;
    Picture picture{{image.width, image.height}};
    picture.pixels.resize(picture.size.count());
    if (png_image_finish_read(&image, nullptr, picture.pixels.data(), 0, nullptr) == 0)
        throw std::runtime_error(image.message);
    return picture;
}

/// `shape` is as Python prints it, and `type` as NumPy does.
template <class T>
std::string saveNpy(const ScratchFolder& folder, const std::string& name, const std::string& type,
                    const std::string& shape, const std::vector<T>& samples) {
    std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }";
    header.resize(117, ' ');
    return folder.write(name,
                        std::string("\x93NUMPY\1\0\x76\0", 10) + header + '\n' +
                            std::string(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(T)));
}

}  // namespace cuscope::test
