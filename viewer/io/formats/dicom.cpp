#include <cuscope/error.hpp>

#include <functional>
#include <span>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"
#include "viewer/io/formats/dicom_pixels.hpp"
#include "viewer/io/formats/dicom_stack.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/grid.hpp"

namespace cuscope::io {
namespace dicom {
namespace {

/// Calls its argument on each file of a series, from the first byte and always in one order.
using ForEachFile = std::function<void(const std::function<void(Input&)>&)>;

/// What the headers say.
struct Survey {
    PixelFormat format;
    std::vector<Frame> frames;
};

Survey survey(const ForEachFile& forEachFile, const ReadOptions& options) {
    Survey found;
    forEachFile([&](Input& input) {
        File file(input, options);
        const PixelFormat format = PixelFormat::of(file);
        if (found.frames.empty()) found.format = format;
        if (!areAlike(format, found.format)) throw InputError("its size or type is not that of the others");
        const std::vector<Frame> frames = framesOf(file, format);
        checkSizeLimit(product({format.decoded.bytes(), std::ssize(found.frames) + std::ssize(frames)}), options);
        checkHolds(file, format, std::ssize(frames));
        found.frames.insert(found.frames.end(), frames.begin(), frames.end());
    });
    return found;
}

SampleRun readSamples(const ForEachFile& forEachFile, const Survey& found, const Stack& stack,
                      const ReadOptions& options) {
    const Shape& shape = found.format.decoded;
    const std::int64_t bytes = shape.bytes() * std::ssize(found.frames);
    const SampleRun samples{shape.type, bytes / sizeOf(shape.type), allocate(bytes)};

    std::vector<std::byte*> places(found.frames.size());
    std::vector<Rescale> rescales;
    for (const std::int64_t frame : stack.order) {
        places[frame] = samples.data.get() + std::ssize(rescales) * shape.bytes();
        rescales.push_back(found.frames[frame].rescale);
    }
    std::span<std::byte* const> left = places;
    forEachFile([&](Input& input) {
        File file(input, options);
        const PixelFormat format = PixelFormat::of(file);
        const std::size_t count = framesOf(file, format).size();
        if (!areAlike(format, found.format) || count > left.size()) throw InputError("it changed while it was read");
        readFrames(file, format, left.first(count));
        left = left.subspan(count);
    });
    return rescaled(samples, rescales, options);
}

Part read(const ForEachFile& forEachFile, const ReadOptions& options) {
    const Survey found = survey(forEachFile, options);
    const Stack stack = Stack::of(found.frames, options.kind == Kind::image);
    const SampleRun samples = readSamples(forEachFile, found, stack, options);

    using Role = GridAxis::Role;
    const Shape& shape = found.format.decoded;
    const Frame& middle = found.frames[stack.order[stack.slices / 2]];
    Grid grid{{shape.channels, Role::components},
              {shape.size.x, Role::space, middle.spacing[0]},
              {shape.size.y, Role::space, middle.spacing[1]}};
    if (stack.slices > 1) grid.push_back({stack.slices});
    grid.push_back({stack.times, Role::time});

    Part part = arrange(grid, samples.type, samples.data, options);
    part.spacing[2] = stack.gap;
    part.orientation = stack.orientation;
    part.range = middle.window;
    part.inverted = found.format.colour == Colour::invertedGrey;
    part.format = stack.tilted ? "DICOM, gantry tilt not corrected" : "DICOM";
    return part;
}

}  // namespace
}  // namespace dicom

Part readDicom(Input& input, const ReadOptions& options) {
    const auto forTheFile = [&](const auto& work) {
        input.seek(0);
        work(input);
    };
    return dicom::read(forTheFile, options);
}

Part readDicomFiles(const std::vector<std::filesystem::path>& files, const ReadOptions& options) {
    const auto forEachFile = [&](const auto& work) {
        for (const std::filesystem::path& path : files) withFile("file", path, work);
    };
    return dicom::read(forEachFile, options);
}

}  // namespace cuscope::io
