// Debian's libpng writes no APNG. That format is the chunks of ordinary PNGs, numbered, with a control chunk before
// each frame.
#include <png.h>
#include <zlib.h>

#include <vector>

#include "viewer/io/atomic_write.hpp"
#include "viewer/io/write_file.hpp"

namespace cuscope::io {
namespace {

constexpr std::size_t signatureBytes = 8;
constexpr std::uint32_t framesInASecond = 25;

std::string bigEndian(std::uint32_t number) {
    std::string bytes(4, '\0');
    png_save_uint_32(reinterpret_cast<png_bytep>(bytes.data()), number);
    return bytes;
}

std::vector<std::string_view> contentsOfChunks(std::string_view png, std::string_view type) {
    std::vector<std::string_view> found;
    for (png.remove_prefix(signatureBytes); !png.empty();) {
        const std::uint32_t length = png_get_uint_32(reinterpret_cast<png_const_bytep>(png.data()));
        if (png.substr(4, 4) == type) found.push_back(png.substr(8, length));
        png.remove_prefix(length + 12);
    }
    return found;
}

void putChunk(std::ostream& out, std::string_view type, std::string_view contents) {
    const std::string checked = std::string(type).append(contents);
    out << bigEndian(contents.size()) << checked
        << bigEndian(crc32_z(0, reinterpret_cast<const Bytef*>(checked.data()), checked.size()));
}

}  // namespace

void writeAnimation(const std::filesystem::path& path, std::span<const std::string> pngs) {
    const std::string header(contentsOfChunks(pngs.front(), "IHDR").front());
    // The size, no offset, a delay of 1 over the rate, and each frame in place of the last.
    const std::string control =
        header.substr(0, 8) + std::string(8, '\0') + bigEndian(1U << 16 | framesInASecond) + std::string(2, '\0');

    writeAtomically(path, [&](std::ostream& out) {
        out << pngs.front().substr(0, signatureBytes);
        putChunk(out, "IHDR", header);
        putChunk(out, "acTL", bigEndian(pngs.size()) + bigEndian(0));
        std::uint32_t sequence = 0;
        for (const std::string& png : pngs) {
            putChunk(out, "fcTL", bigEndian(sequence++) + control);
            for (const std::string_view pixels : contentsOfChunks(png, "IDAT")) {
                const bool isFirst = &png == &pngs.front();
                putChunk(out, isFirst ? "IDAT" : "fdAT", (isFirst ? "" : bigEndian(sequence++)).append(pixels));
            }
        }
        putChunk(out, "IEND", "");
    });
}

}  // namespace cuscope::io
