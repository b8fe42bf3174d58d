#include "viewer/io/formats/dicom_segmentation.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>
#include <utility>

#include "viewer/io/formats/dicom_pixels.hpp"
#include "viewer/io/formats/dicom_segment_grid.hpp"
#include "viewer/io/formats/dicom_stack.hpp"
#include "viewer/io/grid.hpp"
#include "viewer/io/segment_ids.hpp"

namespace cuscope::io::dicom {
namespace {

/// L, a and b, each over the range of a word. The standard names D50, but its writers convert from sRGB with D65.
std::uint32_t colourOfLab(const std::vector<std::uint16_t>& lab) {
    const auto linear = [](double f) { return f > 6.0 / 29 ? f * f * f : (f - 4.0 / 29) * 108 / 841; };
    const double fy = (lab[0] * 100.0 / 65535 + 16) / 116;
    const Vector xyz{0.95047 * linear(fy + (lab[1] / 257.0 - 128) / 500), linear(fy),
                     1.08883 * linear(fy - (lab[2] / 257.0 - 128) / 200)};
    const auto encoded = [&](const Vector& row) {
        const double light = dot(row, xyz);
        return light > 0.0031308 ? 1.055 * std::pow(light, 1 / 2.4) - 0.055 : 12.92 * light;
    };
    return labelColour(encoded({3.2406, -1.5372, -0.4986}), encoded({-0.9689, 1.8758, 0.0415}),
                       encoded({0.0557, -0.2040, 1.0570}));
}

/// Of the character sets, UTF-8 and Latin-1 are decoded.
std::string toUtf8(std::string_view text, std::string_view characterSet) {
    if (characterSet == "ISO_IR 192") return std::string(text);
    const bool latin = characterSet.empty() || characterSet.ends_with("IR 100");
    std::string utf8;
    for (const char c : text) {
        const auto code = static_cast<std::uint8_t>(c);
        if (code >= 0xa0 && latin) {
            utf8 += {static_cast<char>(0xc0 | code >> 6), static_cast<char>(0x80 | (code & 0x3f))};
        } else {
            utf8 += code >= ' ' && code <= '~' ? c : '?';
        }
    }
    return utf8;
}

void nameSegments(Part& part, const Attributes& attributes) {
    for (const Attributes& segment : attributes.items(Tag::segmentSequence)) {
        const int id = segment.word(Tag::segmentNumber).value_or(0);
        const std::string_view label = segment.text(Tag::segmentLabel);
        const std::vector<std::uint16_t> lab = segment.words(Tag::segmentColour);
        if (id != 0 && !label.empty()) part.labelNames[id] = toUtf8(label, attributes.text(Tag::characterSet));
        if (id != 0 && lab.size() == 3) part.labelColours[id] = colourOfLab(lab);
    }
}

/// What the header says.
struct Segmentation {
    PixelFormat format;
    std::vector<Frame> frames;
    SegmentGrid grid;
    std::map<int, std::int64_t> volumeOf;  ///< The place of each segment that has frames. A label map has one.

    Part arranged(const Shape& slice, std::int64_t volumes, const std::shared_ptr<std::byte>& samples,
                  const ReadOptions& options) const {
        using Role = GridAxis::Role;
        Grid axes{{slice.channels, Role::components},
                  {slice.size.x, Role::space, frames.front().spacing[0]},
                  {slice.size.y, Role::space, frames.front().spacing[1]}};
        if (grid.slices > 1) axes.push_back({grid.slices});
        axes.push_back({volumes, Role::time});
        return arrange(axes, slice.type, samples, options);
    }

    /// Every segment has a frame wherever one has.
    bool isDense() const {
        std::set<std::int64_t> used;
        for (const SegmentGrid::Run& run : grid.runs) used.insert(run.first);
        return frames.size() == used.size() * volumeOf.size();
    }
};

std::shared_ptr<std::byte> allocateWithin(std::int64_t bytes, const ReadOptions& options) {
    checkSizeLimit(bytes, options);
    return allocate(bytes);
}

/// A volume of stored values for each segment.
Part readSeparately(File& file, const Segmentation& found, const ReadOptions& options) {
    const std::int64_t bytes = found.format.decoded.bytes();
    const std::int64_t volumes = std::ssize(found.volumeOf);
    const std::shared_ptr<std::byte> samples = allocateWithin(product({volumes, found.grid.slices, bytes}), options);
    forEachFrame(file, found.format, found.frames.size(), [&](std::size_t frame, const std::byte* values) {
        const std::int64_t first = found.volumeOf.at(found.frames[frame].segment) * found.grid.slices;
        for (std::int64_t z = found.grid.runs[frame].first; z <= found.grid.runs[frame].last; ++z) {
            std::memcpy(samples.get() + (first + z) * bytes, values, bytes);
        }
    });
    return found.arranged(found.format.decoded, volumes, samples, options);
}

/// One volume of segment numbers. A fractional segment has the texels that are at least half in it.
Part readAsIds(Input& input, const Segmentation& found, const ReadOptions& options) {
    if (found.format.decoded.type != Type::u8 || found.format.decoded.channels != 1) {
        throwDamaged("DICOM", "its segments are neither bits nor bytes");
    }
    const Extent& size = found.format.decoded.size;
    const std::int64_t area = size.count();
    const SegmentIds ids(
        product({area, found.grid.slices}), found.volumeOf.rbegin()->first, options, [&](SegmentIds& into) {
            input.seek(0);
            File file(input, options);
            const Attributes& attributes = file.attributes();
            const bool fractional = attributes.text(Tag::segmentationType) == "FRACTIONAL";
            const int whole = fractional ? std::max(attributes.word(Tag::highestFraction).value_or(255), 1) : 1;
            if (!file.pixels()) throw InputError("it changed while it was read");
            forEachFrame(file, found.format, found.frames.size(), [&](std::size_t frame, const std::byte* values) {
                const int id = found.frames[frame].segment;
                for (std::int64_t z = found.grid.runs[frame].first; z <= found.grid.runs[frame].last; ++z) {
                    for (std::int64_t i = 0; i < area; ++i) {
                        if (2 * std::to_integer<int>(values[i]) >= whole) into.paint(z * area + i, id);
                    }
                }
            });
        });
    Part part = found.arranged({ids.type(), size}, 1, ids.samples(), options);
    addNote(part, ids.note());
    return part;
}

/// A label map's frames belong to no one segment.
void checkSegments(std::vector<Frame>& frames, const Attributes& attributes, bool isLabelMap) {
    const std::span<const Attributes> segments = attributes.items(Tag::segmentSequence);
    for (Frame& frame : frames) {
        if (isLabelMap) {
            frame.segment = 0;
        } else if (frame.segment == 0) {
            if (segments.size() > 1) throwNoVolume("a frame does not say which segment it belongs to");
            frame.segment = segments.empty() ? 1 : std::max(segments.front().word(Tag::segmentNumber).value_or(1), 1);
        }
    }
}

}  // namespace

bool isSegmentation(const File& file) { return !file.attributes().text(Tag::segmentationType).empty(); }

std::optional<Part> readSegmentation(Input& input, const ReadOptions& options) {
    if (options.kind == Kind::image && !options.asLabels) return std::nullopt;
    File file(input, options);
    if (!isSegmentation(file)) return std::nullopt;

    const std::string_view type = file.attributes().text(Tag::segmentationType);
    const bool isLabelMap = type == "LABELMAP";
    Segmentation found{PixelFormat::of(file, options)};
    found.frames = framesOf(file, found.format);
    checkSizeLimit(product({found.format.decoded.bytes(), std::ssize(found.frames)}), options);
    checkHolds(file, found.format, std::ssize(found.frames));
    checkSegments(found.frames, file.attributes(), isLabelMap);
    found.grid = SegmentGrid::of(found.frames);

    std::set<std::pair<int, double>> places;
    for (std::size_t i = 0; i < found.frames.size(); ++i) {
        const Frame& frame = found.frames[i];
        found.volumeOf[frame.segment] = 0;
        if (frame.plane && !places.emplace(frame.segment, dot(frame.plane->origin, frame.plane->axes[2])).second) {
            if (!options.asLabels) return std::nullopt;
            throw InputError("a segment has several frames at one position, so it is unclear which to show");
        }
    }
    for (std::int64_t volume = 0; auto& [segment, place] : found.volumeOf) place = volume++;

    const bool asIds = !isLabelMap && (options.asLabels || (type != "FRACTIONAL" && !found.isDense()));
    Part part = asIds ? readAsIds(input, found, options) : readSeparately(file, found, options);
    if (asIds || isLabelMap) nameSegments(part, file.attributes());
    part.spacing[2] = usableSpacing(found.grid.gap);
    part.orientation = found.grid.orientation;
    part.format = "DICOM";
    if (found.grid.approximate) addNote(part, "its frames are unevenly spaced, and are resampled onto an even grid");
    return part;
}

}  // namespace cuscope::io::dicom
