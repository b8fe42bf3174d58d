// Reads its input as a file with the name in CUSCOPE_FUZZ_NAME, and then both ends of the samples that each of its
// parts claims to have. The first line of a file named `.raw` is the flags: SHAPE PITCH SKIP.
#include <cuscope/error.hpp>

#include <zlib.h>

#include <array>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>

#include "interop/src/view_rules.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope {
namespace {

/// Trailing bytes are ignored, so the file's length is free to choose `--as`, `--layout` and `--labels`.
io::ReadOptions optionsFor(std::size_t choice) {
    constexpr std::array<std::optional<Kind>, 4> kinds{std::nullopt, Kind::image, Kind::volume, Kind::points};
    constexpr std::array<std::optional<Layout>, 3> layouts{std::nullopt, Layout::hwc, Layout::chw};
    return {
        .kind = kinds[choice % 4], .layout = layouts[choice % 3], .asLabels = choice % 5 == 0, .sizeLimit = 1 << 20};
}

/// A dump's length is not free, so that of its flags chooses.
io::Listing listDump(std::string_view input) {
    const std::string line(input.substr(0, input.find('\n')));
    io::ReadOptions options = optionsFor(line.size());
    std::string shape;
    std::istringstream(line) >> shape >> options.pitch >> options.skip;
    options.raw = io::parseRawShape(shape);
    return io::listBytes(input.substr(input.find('\n') + 1), {}, options);
}

/// Without this, nearly every change would stop at a chunk's checksum.
void mendPngChecksums(std::string& file) {
    auto* bytes = reinterpret_cast<Bytef*>(file.data());
    for (std::size_t chunk = 8; chunk + 12 <= file.size();) {
        std::size_t length = 0;
        for (int i = 0; i < 4; ++i) length = length << 8 | bytes[chunk + i];
        if (length > file.size() - chunk - 12) return;
        const uLong sum = crc32_z(0, bytes + chunk + 4, length + 4);
        for (int i = 0; i < 4; ++i) bytes[chunk + 8 + length + i] = static_cast<Bytef>(sum >> (24 - 8 * i));
        chunk += length + 12;
    }
}

io::Listing list(std::string file, std::string_view name) {
    if (name.ends_with(".raw")) return listDump(file);
    if (name.ends_with(".png")) mendPngChecksums(file);
    return io::listBytes(file, name, optionsFor(file.size()));
}

void touchEnds(const Tensor& tensor) {
    validate(tensor);
    const ByteSpan span = byteSpan(tensor);
    if (span.size == 0) return;
    const volatile char* first = static_cast<const char*>(tensor.data) + span.offset;
    for (const std::int64_t end : {std::int64_t{0}, span.size - 1}) [[maybe_unused]] const char sample = first[end];
}

void touchPlanes(const VideoFrame& frame) {
    const Type type = frame.encoding == VideoFrame::Encoding::nv12 ? Type::u8 : Type::u16;
    View luma = View::packed(frame.luma, type, frame.size, 1, Memory::host);
    View chroma = View::packed(frame.chroma, type, {(frame.size.x + 1) / 2, (frame.size.y + 1) / 2}, 2, Memory::host);
    luma.strides.y = frame.lumaPitch;
    chroma.strides.y = frame.chromaPitch;
    touchEnds(tensorOf(luma));
    touchEnds(tensorOf(chroma));
}

void readAndTouch(const io::PartEntry& entry) {
    Part part;
    try {
        part = entry.read();
    } catch (const Error&) {
        return;
    }
    if (part.video) return touchPlanes(*part.video);
    touchEnds(part.tensor);
    validate(part.axes, part.tensor);
    if (part.colours) touchEnds(part.colours->tensor);
    if (part.straightened) touchEnds(part.straightened().tensor);
    if (entry.type && (entry.type != part.tensor.type || entry.shape != part.tensor.shape)) std::abort();
}

}  // namespace
}  // namespace cuscope

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cuscope;
    static const char* name = std::getenv("CUSCOPE_FUZZ_NAME");
    io::Listing listing;
    try {
        listing = list({reinterpret_cast<const char*>(data), size}, name != nullptr ? name : "");
    } catch (const Error&) {
        return 0;
    }
    for (const io::PartEntry& entry : listing.entries) readAndTouch(entry);
    return 0;
}

// LASzip 3.4.3 loses 72 bytes for each file of point format 6 or above.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:liblaszip"; }
