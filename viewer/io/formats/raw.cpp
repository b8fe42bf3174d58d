#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "interop/src/element.hpp"
#include "interop/src/text.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

/// Rows of one length in a dump.
struct Plane {
    std::int64_t rows;
    std::int64_t rowBytes;
    std::int64_t pitch;

    Plane(std::int64_t count, std::int64_t bytes, const ReadOptions& options)
        : rows(count), rowBytes(bytes), pitch(options.pitch == 0 ? bytes : options.pitch) {
        if (pitch < bytes) throw InputError(fmt::format("--pitch {} is less than a row's {} bytes", pitch, bytes));
    }

    std::int64_t bytes() const { return product({rows, pitch}); }
    std::int64_t padding() const { return pitch - rowBytes; }

    /// Copying row by row leaves the elements aligned, whatever the skip and the pitch.
    void read(Input& input, std::byte* destination, std::int64_t destinationPitch) const {
        if (pitch == rowBytes && destinationPitch == rowBytes) return input.read(destination, bytes());
        for (std::int64_t y = 0; y < rows; ++y) {
            input.read(destination + y * destinationPitch, rowBytes);
            input.skip(std::min(padding(), input.remaining()));
        }
    }
};

/// A size that differs is nearly always a wrong shape or type. But the last row's padding may be missing, a dump
/// that starts inside a file may end inside it too, and a video may have more frames. Returns a note for
/// `Part::format`.
std::string seekDump(Input& input, std::int64_t bytes, std::int64_t lastPadding, const ReadOptions& options) {
    if (options.skip < 0) throw InputError("--skip cannot be negative");
    const std::int64_t held = std::max<std::int64_t>(input.size() - options.skip, 0);
    const bool mayBeLonger = options.skip > 0 || (options.raw->video && held % bytes == 0);
    if (held < std::max<std::int64_t>(bytes - lastPadding, 1) || (held > bytes && !mayBeLonger)) {
        throw InputError(fmt::format("--raw calls for {} bytes, and the file has {}{}: {}the shape or type is wrong",
                                     bytes, held, options.skip > 0 ? " after --skip" : "",
                                     held < bytes ? "it is truncated, or " : "its rows need --pitch, or "));
    }
    input.seek(options.skip);
    return held > bytes ? fmt::format(", with {} bytes left unread", held - bytes) : "";
}

Part readVideoFrame(Input& input, const RawShape& raw, const ReadOptions& options) {
    const int sample = raw.video == VideoFrame::Encoding::nv12 ? 1 : 2;
    checkSizeLimit(product({raw.size.x, raw.size.y, sample}), options);
    const Plane luma(raw.size.y, raw.size.x * sample, options);
    const Plane chroma(ceilDiv(raw.size.y, 2), ceilDiv(raw.size.x, 2) * 2 * sample, options);
    const std::int64_t pitch = chroma.rowBytes;
    const std::int64_t bytes = product({luma.rows + chroma.rows, pitch});
    checkSizeLimit(bytes, options);
    const std::string note = seekDump(input, luma.bytes() + chroma.bytes(), chroma.padding(), options);

    const std::shared_ptr<std::byte> samples = allocate(bytes);
    std::byte* chromaSamples = samples.get() + luma.rows * pitch;
    luma.read(input, samples.get(), pitch);
    chroma.read(input, chromaSamples, pitch);
    return {.storage = samples,
            .format = concat("raw ", sample == 1 ? "NV12" : "P010",
                             options.matrix == VideoFrame::Matrix::bt601 ? ", BT.601" : ", BT.709",
                             options.fullRange ? ", full range" : ", limited range", note),
            .video = VideoFrame{samples.get(), chromaSamples, pitch, pitch, raw.size, *raw.video, options.matrix,
                                options.fullRange, Memory::host}};
}

/// Each row is a point, and may have more values than a view has channels.
bool holdsPointRecords(const RawShape& raw, const ReadOptions& options) {
    return options.kind == Kind::points && options.layout != Layout::chw && raw.channels == 1 && raw.size.x >= 3 &&
           raw.size.z == 1 && !isComplex(raw.type);
}

/// The dump's shape settles its axes, except that `--as` may make a batch of its slices, or points of its rows.
Part dumpOver(const std::shared_ptr<std::byte>& samples, const RawShape& raw, bool planar, const ReadOptions& options) {
    std::vector<std::int64_t> shape{raw.size.y, raw.size.x};
    std::string letters = "hw";
    if (raw.size.z > 1) {
        shape.insert(shape.begin(), raw.size.z);
        letters.insert(letters.begin(), options.kind == Kind::image ? 'n' : 'd');
    }
    if (raw.channels > 1) {
        shape.insert(planar ? shape.begin() : shape.end(), raw.channels);
        letters.insert(planar ? letters.begin() : letters.end(), 'c');
    }
    Part dump{packedTensor(samples.get(), raw.type, shape, Memory::host), samples, Axes::parse(letters)};
    if (options.kind == Kind::volume) dump.axes.kind = Kind::volume;
    if (options.kind == Kind::points && raw.channels == 1) {
        dump.axes = guessAxes(dump.tensor, Kind::points);
    } else if (options.kind == Kind::points) {
        const std::string points = raw.size.z > 1 ? "mnp" : "np";
        dump.axes = Axes::parse(planar ? 'c' + points : points + 'c');
    }
    validate(dump.axes, dump.tensor);
    dump.alpha = usuallyHasAlpha(dump.tensor, dump.axes);
    return dump;
}

}  // namespace

Part readRaw(Input& input, const ReadOptions& options) {
    const RawShape& raw = *options.raw;
    const Shape shape{raw.type, raw.size, raw.channels};
    checkClaim(shape, 0, input, options);
    if (raw.video) return readVideoFrame(input, raw, options);

    const bool planar = options.layout == Layout::chw && raw.channels > 1;
    const std::int64_t rows = raw.size.y * raw.size.z * (planar ? raw.channels : 1);
    const Plane plane(rows, shape.bytes() / rows, options);
    const std::string note = seekDump(input, plane.bytes(), plane.padding(), options);
    if (holdsPointRecords(raw, options)) {
        Cloud cloud(leadingCoordinates(raw.type, raw.size.x), raw.size.y, options);
        readBinaryRecords(input, cloud, std::endian::native, plane.padding());
        return cloud.finish("raw" + note);
    }

    const std::shared_ptr<std::byte> samples = allocate(shape.bytes());
    Part dump = dumpOver(samples, raw, planar, options);
    plane.read(input, samples.get(), plane.rowBytes);
    dump.format = "raw" + note;
    return dump;
}

}  // namespace cuscope::io
