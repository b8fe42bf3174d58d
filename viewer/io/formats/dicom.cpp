#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"
#include "viewer/io/formats/dicom_lookup_table.hpp"
#include "viewer/io/formats/dicom_pixels.hpp"
#include "viewer/io/formats/dicom_segmentation.hpp"
#include "viewer/io/formats/dicom_stack.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/grid.hpp"
#include "viewer/io/straighten.hpp"

namespace cuscope::io {
namespace dicom {
namespace {

/// Calls its argument on a file, from the first byte.
using Opener = std::function<void(const std::function<void(Input&)>&)>;

/// A file of a series.
struct Member {
    Opener open;
    std::size_t firstFrame = 0;  ///< Among those of the series.
    std::size_t frames = 0;
};

/// What the headers say.
struct Survey {
    PixelFormat format;
    std::vector<Frame> frames;
    std::vector<Member> members;
    std::size_t copies = 0;  ///< The files that are left out because they repeat another.
};

/// Parses a file again, for its pixels.
void reopen(const Member& member, const Survey& found, const ReadOptions& options,
            const std::function<void(File&, const PixelFormat&)>& work) {
    member.open([&](Input& input) {
        File file(input, options);
        const PixelFormat format = PixelFormat::of(file, options);
        if (!areAlike(format, found.format) || framesOf(file, format).size() != member.frames) {
            throw InputError("it changed while it was read");
        }
        work(file, format);
    });
}

/// Finds the slices that were copied. Scripts write many files with one UID, so the pixels must be the same too.
class CopyFinder {
public:
    CopyFinder(const Survey& found, const ReadOptions& options) : found_(found), options_(options) {}

    bool isCopy(const Member& member, const Identity& identity) {
        const auto [entry, isNew] = seen_.try_emplace(identity, Namesakes{member});
        if (isNew) return false;
        std::set<std::size_t>& hashes = entry->second.hashes;
        if (hashes.empty()) hashes.insert(hashOf(entry->second.first));
        return !hashes.insert(hashOf(member)).second;
    }

private:
    struct Namesakes {
        Member first;
        std::set<std::size_t> hashes;  ///< Of their pixels, once there are two files.
    };

    std::size_t hashOf(const Member& member) const {
        std::size_t hash = 0;
        reopen(member, found_, options_, [&](File& file, const PixelFormat& format) {
            forEachFrame(file, format, member.frames, [&](std::size_t, const std::byte* samples) {
                const std::string_view bytes(reinterpret_cast<const char*>(samples), format.decoded.bytes());
                hash = 31 * hash + std::hash<std::string_view>()(bytes);
            });
        });
        return hash;
    }

    const Survey& found_;
    const ReadOptions& options_;
    std::map<Identity, Namesakes> seen_;
};

Survey survey(const std::vector<Opener>& files, const ReadOptions& options) {
    Survey found;
    CopyFinder copies(found, options);
    for (const Opener& open : files) {
        std::vector<Frame> frames;
        Identity identity;
        open([&](Input& input) {
            File file(input, options);
            const PixelFormat format = PixelFormat::of(file, options);
            if (found.frames.empty()) found.format = format;
            if (!areAlike(format, found.format)) throw InputError("its size or type is not that of the others");
            frames = framesOf(file, format);
            checkSizeLimit(product({format.decoded.bytes(), std::ssize(frames)}), options);
            checkHolds(file, format, std::ssize(frames));
            identity = identityOf(file, frames.front());
        });
        const Member member{open, found.frames.size(), frames.size()};
        if (copies.isCopy(member, identity)) {
            ++found.copies;
            continue;
        }
        found.members.push_back(member);
        found.frames.insert(found.frames.end(), frames.begin(), frames.end());
        checkSizeLimit(product({found.format.decoded.bytes(), std::ssize(found.frames)}), options);
    }
    return found;
}

SampleRun readSamples(const Survey& found, const Stack& stack, const ReadOptions& options) {
    const Shape& shape = found.format.decoded;
    const std::int64_t bytes = shape.bytes() * std::ssize(found.frames);
    const SampleRun samples{shape.type, bytes / sizeOf(shape.type), allocate(bytes)};

    std::vector<std::byte*> places(found.frames.size());
    std::vector<Rescale> rescales;
    for (const std::int64_t frame : stack.order) {
        places[frame] = samples.data.get() + std::ssize(rescales) * shape.bytes();
        rescales.push_back(found.frames[frame].rescale);
    }
    for (const Member& member : found.members) {
        reopen(member, found, options, [&](File& file, const PixelFormat& format) {
            readFrames(file, format, std::span(places).subspan(member.firstFrame, member.frames));
        });
    }
    return rescaled(samples, rescales, options);
}

/// The whole series is shown as one of its frames asks.
void setDisplay(Part& part, const Survey& found, std::size_t frame, const ReadOptions& options) {
    part.range = found.frames[frame].window;
    part.inverted = found.format.colour == Colour::invertedGrey;
    const Member& member = *std::prev(std::ranges::upper_bound(found.members, frame, {}, &Member::firstFrame));
    reopen(member, found, options, [&](File& file, const PixelFormat& format) {
        applyVoiTable(part, file, format, frame - member.firstFrame, found.frames[frame].rescale);
        if (hasSeveralScales(file))
            addNote(part, "its regions have different scales, and the spacing is the first one's");
    });
}

void offerStraightening(Part& part, const Survey& found, const Stack& stack, const ReadOptions& options) {
    std::vector<Vector> origins;
    for (const std::int64_t frame : std::span(stack.order).first(stack.slices)) {
        origins.push_back(found.frames[frame].plane->origin);
    }
    addNote(part, stack.irregularity);
    part.straightened = straightener(part, *found.frames[stack.order.front()].plane, origins,
                                     part.note + "; it is resampled onto an even, square grid", options);
    addNote(part, part.straightened ? "these are the slices as stored"
                                    : "these are the slices as stored, since a resampled copy would be too large");
}

Part read(const std::vector<Opener>& files, const ReadOptions& options) {
    if (files.size() == 1) {
        std::optional<Part> segmentation;
        files.front()([&](Input& input) { segmentation = readSegmentation(input, options); });
        if (segmentation) return std::move(*segmentation);
    }
    const Survey found = survey(files, options);
    const Stack stack = Stack::of(found.frames, options.kind == Kind::image);
    const SampleRun samples = readSamples(found, stack, options);

    using Role = GridAxis::Role;
    const Shape& shape = found.format.decoded;
    const std::int64_t middle = stack.order[stack.slices / 2];
    Grid grid{{shape.channels, Role::components},
              {shape.size.x, Role::space, found.frames[middle].spacing[0]},
              {shape.size.y, Role::space, found.frames[middle].spacing[1]}};
    if (stack.slices > 1) grid.push_back({stack.slices});
    grid.push_back({stack.times, Role::time});

    Part part = arrange(grid, samples.type, samples.data, options);
    part.spacing[2] = stack.gap;
    part.orientation = stack.orientation;
    part.format = "DICOM";
    setDisplay(part, found, middle, options);
    if (found.copies == 1) addNote(part, "a file that is a copy of another is left out");
    if (found.copies > 1) addNote(part, fmt::format("{} files that are copies of others are left out", found.copies));
    if (!stack.irregularity.empty()) offerStraightening(part, found, stack, options);
    return part;
}

}  // namespace
}  // namespace dicom

Part readDicom(Input& input, const ReadOptions& options) {
    const auto open = [&](const auto& work) {
        input.seek(0);
        work(input);
    };
    return dicom::read({open}, options);
}

Part readDicomFiles(const std::vector<std::filesystem::path>& files, const ReadOptions& options) {
    std::vector<dicom::Opener> openers;
    openers.reserve(files.size());
    for (const std::filesystem::path& path : files) {
        openers.emplace_back([&path](const auto& work) { withFile("file", path, work); });
    }
    return dicom::read(openers, options);
}

}  // namespace cuscope::io
