#pragma once

#include <tiffio.h>

#include <functional>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

// Files made by libtiff's encoder.
namespace cuscope::test {

struct Page {
    int width;
    int height;
    int samples;
    int bits;
    int photometric;
    std::vector<std::string> blocks;  ///< Strips or tiles, in this machine's byte order. An empty one is left out.
    std::function<void(TIFF*)> moreTags;
};

/// `mode` is TIFFOpen's: "b" is big-endian and "8" is BigTIFF.
inline std::string tiffFile(std::vector<Page> pages, const char* mode = "w") {
    const ScratchFolder folder;
    TIFF* tiff = TIFFOpen((folder / "a.tif").string().c_str(), mode);
    for (Page& page : pages) {
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, page.width);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, page.height);
        TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, page.samples);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, page.bits);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, page.photometric);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        if (page.moreTags) page.moreTags(tiff);
        const auto write = TIFFIsTiled(tiff) != 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
        std::uint32_t index = 0;
        for (std::string& block : page.blocks) {
            if (!block.empty()) REQUIRE(write(tiff, index, block.data(), std::ssize(block)) > 0);
            ++index;
        }
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return contentsOf(folder / "a.tif");
}

template <class Value>
std::function<void(TIFF*)> tag(ttag_t number, Value value) {
    return [=](TIFF* tiff) { TIFFSetField(tiff, number, value); };
}

}  // namespace cuscope::test
