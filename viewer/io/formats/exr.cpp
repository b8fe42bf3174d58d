#include <cuscope/error.hpp>

#include <IexBaseExc.h>
#include <ImfAttribute.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <OpenEXRConfig.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "viewer/io/formats/exr_channels.hpp"
#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/light.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

class Stream : public Imf::IStream {
public:
    explicit Stream(Input& input) : Imf::IStream("input"), input_(input) { input_.seek(0); }

    bool read(char* bytes, int count) override {
        input_.read(bytes, count);
        return input_.remaining() > 0;
    }
    std::uint64_t tellg() override { return input_.position(); }
    void seekg(std::uint64_t position) override { input_.seek(static_cast<std::int64_t>(position)); }

private:
    Input& input_;
};

/// A text that ends in a zero.
std::string readName(Input& input) {
    std::string name;
    for (int byte = input.byte(); byte != 0; byte = input.byte()) name += static_cast<char>(byte);
    return name;
}

/// The library would call the file damaged.
void checkCompression(int method) {
    if (method < Imf::NUM_COMPRESSION_METHODS) return;
    if (method == 10 || method == 11)
        throw MachineError("this build cannot read HTJ2K compression: install OpenEXR 3.4 or later and build again");
    throw InputError(fmt::format("its compression method {} is unknown to OpenEXR " OPENEXR_VERSION_STRING, method));
}

/// Moves to the tables of chunk offsets. The library allocates an attribute's stated length before reading it. It also
/// reads most types whatever that length says, so it would find attributes that a walk by lengths had passed over.
void walkHeaders(Input& input) {
    Stream stream(input);
    input.skip(4);
    const auto version = static_cast<int>(input.little(4));
    do {
        while (!readName(input).empty()) {
            const std::string type = readName(input);
            const std::int64_t length = input.little(4);
            if (length > input.remaining()) throwTruncated();
            if (type == "compression") checkCompression(input.peek());
            const std::int64_t end = input.position() + length;
            if (Imf::Attribute::knownType(type.c_str())) {
                const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type.c_str()));
                attribute->readValueFrom(stream, static_cast<int>(length), version);
                if (input.position() != end) throwDamaged("OpenEXR", "an attribute is not as long as it says");
            }
            input.seek(end);
        }
    } while (Imf::isMultiPart(version) && input.peek() != 0);
    if (Imf::isMultiPart(version)) input.skip(1);
}

/// The tables end where the first chunk starts. A writer fills them in last, so a zero means that it did not finish.
std::int64_t findLastChunk(Input& input) {
    std::uint64_t first = input.size();
    std::uint64_t last = 0;
    do {
        const std::uint64_t offset = unsignedOf(input.text(8));
        if (offset == 0 || std::cmp_greater(offset, input.size())) throwTruncated();
        first = std::min(first, offset);
        last = std::max(last, offset);
    } while (std::cmp_less_equal(input.position() + 8, first));
    return static_cast<std::int64_t>(last);
}

/// Finds a cut anywhere in the file, though only one level is decoded. A chunk is its part's number, a
/// row or a tile's four coordinates, its length, and its data.
void checkChunkIsWhole(Input& input, std::int64_t chunk, const Imf::MultiPartInputFile& file) {
    const std::int64_t resume = input.position();
    input.seek(chunk);
    const std::uint32_t part = Imf::isMultiPart(file.version()) ? input.little(4) : 0;
    if (std::cmp_greater_equal(part, file.parts())) throwDamaged("OpenEXR", "a chunk belongs to no part");
    input.skip(Imf::isTiled(file.header(static_cast<int>(part)).type()) ? 16 : 4);
    input.skip(input.little(4));
    input.seek(resume);
}

/// One picture of a file.
struct Picture {
    int part;
    ExrChannels channels;
    std::string key;
};

/// Those of every part that is not deep. There is at least one.
std::vector<Picture> picturesOf(const Imf::MultiPartInputFile& file) {
    std::vector<Picture> pictures;
    for (int part = 0; part < file.parts(); ++part) {
        const Imf::Header& header = file.header(part);
        if (Imf::isDeepData(header.type())) continue;
        std::vector<std::string> names;
        for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
            names.emplace_back(channel.name());
        if (names.empty()) throwDamaged("OpenEXR", "a part has no channels");

        const std::string partName = file.parts() > 1 && header.hasName() ? header.name().substr(0, 255) : "";
        for (const ExrChannels& channels : groupExrChannels(names)) {
            // Many writers name a part after its layer.
            const std::string key = channels.key();
            const bool named = partName.empty() || key == partName || key.starts_with(partName + '.');
            pictures.push_back({part, channels, named ? key : fmt::format("{}.{}", partName, key)});
        }
    }
    if (pictures.empty()) throw InputError("deep OpenEXR is not supported");
    if (pictures.size() == 1) pictures.front().key.clear();
    return pictures;
}

/// Mixed channels all become f32.
Type typeOf(const Imf::Header& header, const ExrChannels& channels) {
    const auto allAre = [&](Imf::PixelType type) {
        return std::ranges::all_of(channels.names,
                                   [&](const auto& name) { return header.channels()[name].type == type; });
    };
    return channels.chroma || allAre(Imf::HALF) ? Type::f16 : allAre(Imf::UINT) ? Type::u32 : Type::f32;
}

/// The library unpacks every channel of a row of tiles, or of up to 256 lines, whichever channels are shown.
void checkChunkSize(const Imf::Header& header, const Extent& picture, const ReadOptions& options) {
    Extent band{picture.x, std::min<std::int64_t>(picture.y, 256)};
    if (header.hasTileDescription()) {
        const Extent tile{header.tileDescription().xSize, header.tileDescription().ySize};
        checkTileSize(tile, picture);
        band = {std::max(picture.x, tile.x), tile.y};
    }
    std::int64_t texelBytes = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
        texelBytes += channel.channel().type == Imf::HALF ? 2 : 4;
    }
    checkSizeLimit(product({band.x, band.y, texelBytes}), options);
}

void readChannels(Imf::InputPart part, const ExrChannels& channels, Raster& raster) {
    const View view = raster.view();
    const Imf::PixelType type = view.type == Type::f16 ? Imf::HALF : view.type == Type::u32 ? Imf::UINT : Imf::FLOAT;
    const Imath::Box2i window = part.header().dataWindow();
    const Imf::Channel& first = part.header().channels()[channels.names.front()];
    Imf::FrameBuffer frame;
    for (int c = 0; c < view.channels; ++c) {
        frame.insert(channels.names[c], Imf::Slice::Make(type, view.address(0, 0, 0, c), window, view.strides.x,
                                                         view.strides.y, first.xSampling, first.ySampling));
    }
    part.setFrameBuffer(frame);
    part.readPixels(window.min.y, window.max.y);
}

/// Only the library's RGBA interface rebuilds colour from subsampled chroma.
void readLuminanceAndChroma(Input& input, const std::string& layer, Raster& raster) {
    Stream stream(input);
    Imf::RgbaInputFile file(stream, layer);
    const Imath::Box2i window = file.dataWindow();
    std::vector<Imf::Rgba> row(raster.shape().size.x);
    file.setFrameBuffer(Imf::ComputeBasePointer(row.data(), {window.min.x, 0}, std::ssize(row)), 1, 0);
    const std::int64_t texel = raster.view().strides.x;
    for (int y = window.min.y; y <= window.max.y; ++y) {
        file.readPixels(y);
        for (std::size_t x = 0; x < row.size(); ++x)
            std::memcpy(raster.row(y - window.min.y) + x * texel, &row[x], texel);
    }
}

std::string describe(const Imf::MultiPartInputFile& file, int part, const ExrChannels& channels) {
    std::string text = "OpenEXR";
    if (file.parts() > 1) text += fmt::format(", part {} of {}", part + 1, file.parts());
    return fmt::format("{}, channels {}", text, fmt::join(channels.names, " "));
}

Part decode(Input& input, Imf::MultiPartInputFile& file, std::int64_t lastChunk, const Picture& picture,
            const ReadOptions& options) {
    const int part = picture.part;
    const ExrChannels& channels = picture.channels;
    const Imf::Header& header = file.header(part);
    if (channels.chroma && part != 0) throw InputError("luminance and chroma are supported only in the first part");

    const Imath::Box2i window = header.dataWindow();
    const Extent size{std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1};
    const Imf::Channel& first = header.channels()[channels.names.front()];
    const Shape shape{typeOf(header, channels),
                      channels.chroma ? size : Extent{size.x / first.xSampling, size.y / first.ySampling},
                      static_cast<int>(channels.names.size())};
    checkClaim(shape, 0, input, options);
    checkChunkSize(header, size, options);
    checkChunkIsWhole(input, lastChunk, file);

    Raster raster(shape);
    if (channels.chroma) {
        readLuminanceAndChroma(input, channels.layer, raster);
    } else {
        readChannels({file, part}, channels, raster);
    }
    Part image = raster.toImage(describe(file, part, channels));
    image.alpha = image.premultiplied = channels.alpha;
    if (shape.type == Type::u32) return image;  // Identifiers.
    return channels.colour ? asLightOrMeasurements(image) : asMeasurements(image);
}

void startLibrary() {
    static std::once_flag started;
    std::call_once(started, [] {
        Imf::setGlobalThreadCount(std::min<int>(std::thread::hardware_concurrency(), 16));
        Imf::staticInitialize();
    });
}

/// Opens the file for `work(file, lastChunk)`, and turns the library's failures into the project's.
template <class Work>
auto withLibrary(Input& input, Work work) {
    startLibrary();
    try {
        walkHeaders(input);
        const std::int64_t lastChunk = findLastChunk(input);
        Stream stream(input);
        Imf::MultiPartInputFile file(stream, Imf::globalThreadCount(), /*reconstructChunkOffsetTable=*/false);
        return work(file, lastChunk);
    } catch (const Iex::BaseExc& error) {
        // The cause comes after the library's own name for the stream.
        std::string_view cause = error.what();
        constexpr std::string_view preamble = "\"input\". ";
        if (const std::size_t at = cause.rfind(preamble); at != std::string_view::npos)
            cause.remove_prefix(at + preamble.size());
        throwDamaged("OpenEXR", cause);
    } catch (const std::logic_error& error) {
        throwDamaged("OpenEXR", error.what());
    }
}

Part readPicture(Input& input, std::size_t index, const ReadOptions& options) {
    return withLibrary(input, [&](Imf::MultiPartInputFile& file, std::int64_t lastChunk) {
        return decode(input, file, lastChunk, picturesOf(file).at(index), options);
    });
}

}  // namespace

Part readExr(Input& input, const ReadOptions& options) { return readPicture(input, 0, options); }

std::vector<StoredPart> listExr(Input& input) {
    return withLibrary(input, [](const Imf::MultiPartInputFile& file, std::int64_t) {
        std::vector<StoredPart> parts;
        for (const Picture& picture : picturesOf(file)) {
            parts.push_back({picture.key, [index = parts.size()](Input& again, const ReadOptions& options) {
                                 return readPicture(again, index, options);
                             }});
        }
        return parts;
    });
}

}  // namespace cuscope::io
