#include "viewer/io/formats/dicom_header.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "viewer/io/geometry.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io::dicom {
namespace {

Colour colourOf(const Attributes& attributes, int samples) {
    const std::string_view name = attributes.text(Tag::photometric);
    if (samples == 1) {
        if (name == "MONOCHROME2" || name.empty()) return Colour::grey;
        if (name == "MONOCHROME1") return Colour::invertedGrey;
        if (name == "PALETTE COLOR") return Colour::palette;
    } else if (samples == 3) {
        // JPEG 2000 undoes its own colour transforms.
        if (name == "RGB" || name == "YBR_RCT" || name == "YBR_ICT") return Colour::rgb;
        if (name == "YBR_FULL") return Colour::yCbCr;
        if (name == "YBR_FULL_422") return Colour::halvedYCbCr;
    }
    throw InputError(fmt::format("DICOM pixels of {} samples in {} are not supported", samples, quote(name)));
}

Type typeOf(Tag pixels, int bits, bool isSigned) {
    if (pixels == Tag::floatPixelData && bits == 32) return Type::f32;
    if (pixels == Tag::doublePixelData && bits == 64) return Type::f64;
    switch (pixels == Tag::pixelData ? bits : 0) {
        case 1: return Type::u8;
        case 8: return isSigned ? Type::i8 : Type::u8;
        case 16: return isSigned ? Type::i16 : Type::u16;
        case 32: return isSigned ? Type::i32 : Type::u32;
        case 64: return isSigned ? Type::i64 : Type::u64;
        default: throw InputError(fmt::format("DICOM samples of {} bits are not supported", bits));
    }
}

/// A frame's own functional groups, and behind them the file's attributes.
struct FrameAttributes {
    const Attributes* own;
    const Attributes& shared;

    std::vector<double> numbers(Tag tag) const {
        return own != nullptr && !own->text(tag).empty() ? own->numbers(tag) : shared.numbers(tag);
    }

    double number(Tag tag, double fallback) const {
        const std::vector<double> all = numbers(tag);
        return all.empty() ? fallback : all.front();
    }

    const Attributes& holder(Tag tag) const { return own != nullptr && own->values.contains(tag) ? *own : shared; }
    int word(Tag tag) const { return holder(tag).word(tag).value_or(0); }
};

std::optional<Orientation> planeOf(const FrameAttributes& attributes) {
    const std::vector<double> p = attributes.numbers(Tag::position);
    const std::vector<double> o = attributes.numbers(Tag::orientation);
    if (p.size() != 3 || o.size() != 6) return std::nullopt;
    const Vector row{o[0], o[1], o[2]};
    const Vector column{o[3], o[4], o[5]};
    return orient({row, column, cross(row, column)}, {p[0], p[1], p[2]});
}

using Spacing = std::array<double, 2>;

std::optional<Spacing> spacingOf(double across, double down) {
    if (!std::isnormal(across) || !std::isnormal(down)) return std::nullopt;
    return Spacing{std::abs(across), std::abs(down)};
}

/// Of the ultrasound regions that have centimetres on both axes. A Doppler or M-mode trace has seconds on one.
std::vector<Spacing> regionSpacings(const Attributes& attributes) {
    constexpr int centimetres = 3;
    std::vector<Spacing> all;
    for (const Attributes& region : attributes.items(Tag::ultrasoundRegionSequence)) {
        if (region.word(Tag::regionUnitsX) != centimetres || region.word(Tag::regionUnitsY) != centimetres) continue;
        const std::optional<Spacing> spacing = spacingOf(10 * region.binaryDouble(Tag::regionDeltaX).value_or(0),
                                                         10 * region.binaryDouble(Tag::regionDeltaY).value_or(0));
        if (spacing) all.push_back(*spacing);
    }
    return all;
}

/// For frames that state no spacing.
Spacing fallbackSpacing(const Attributes& attributes) {
    if (const std::vector<Spacing> regions = regionSpacings(attributes); !regions.empty()) return regions.front();
    const std::vector<double> ratio = attributes.numbers(Tag::pixelAspectRatio);
    const bool known = ratio.size() == 2 && ratio[1] != 0;
    return {1, known ? usableSpacing(ratio[0] / ratio[1]) : 1};
}

std::optional<Spacing> statedSpacing(const FrameAttributes& attributes) {
    for (const Tag tag :
         {Tag::pixelSpacing, Tag::imagerPixelSpacing, Tag::scannedPixelSpacing, Tag::imagePlanePixelSpacing}) {
        // The distance between rows comes first.
        const std::vector<double> numbers = attributes.numbers(tag);
        if (numbers.empty()) continue;
        if (const std::optional<Spacing> spacing = spacingOf(numbers.back(), numbers.front())) return spacing;
    }
    return std::nullopt;
}

Frame frameOf(const FrameAttributes& attributes, const Spacing& fallback) {
    Frame frame{.plane = planeOf(attributes),
                .spacing = statedSpacing(attributes).value_or(fallback),
                .instance = attributes.number(Tag::instanceNumber, 0)};
    frame.timed =
        !attributes.shared.text(Tag::frameTime).empty() || !attributes.shared.text(Tag::frameTimeVector).empty();
    const double gap = usableSpacing(attributes.number(Tag::spacingBetweenSlices, 0),
                                     usableSpacing(attributes.number(Tag::sliceThickness, 0), 0));
    if (gap > 0) frame.nominalGap = gap;

    const double echoTime = attributes.holder(Tag::effectiveEchoTime)
                                .binaryDouble(Tag::effectiveEchoTime)
                                .value_or(attributes.number(Tag::echoTime, 0));
    frame.echo = attributes.number(Tag::echoNumber, echoTime);
    frame.imageType = std::hash<std::string_view>()(attributes.shared.text(Tag::imageType));
    frame.timePoint = attributes.number(Tag::temporalPosition, attributes.word(Tag::temporalIndex));
    frame.acquisition = attributes.number(Tag::acquisitionNumber, 0);
    frame.segment = attributes.word(Tag::referencedSegment);

    const double slope = attributes.number(Tag::doseGridScaling, attributes.number(Tag::rescaleSlope, 1));
    frame.rescale = {slope == 0 ? 1 : slope, attributes.number(Tag::rescaleIntercept, 0)};
    const std::vector<double> centre = attributes.numbers(Tag::windowCentre);
    const double width = attributes.number(Tag::windowWidth, 0);
    if (!centre.empty() && width > 0) frame.window = Range{centre.front() - width / 2, centre.front() + width / 2};
    return frame;
}

/// The fewest bytes that the pixel data can take.
std::int64_t leastStored(const File& file, const PixelFormat& format, std::int64_t frames) {
    constexpr std::int64_t fragmentHeader = 8;
    constexpr std::int64_t bestRunRatio = 64;
    if (file.isRunLengthEncoded()) {
        return product({frames, format.stored.bytes()}) / (format.bitsAllocated == 1 ? 8 : 1) / bestRunRatio;
    }
    if (file.isEncapsulated()) return frames * fragmentHeader;
    const int samples = format.colour == Colour::halvedYCbCr ? 2 : format.stored.channels;
    return ceilDiv(product({frames, format.stored.size.count(), samples, format.bitsAllocated}), 8);
}

}  // namespace

PixelFormat PixelFormat::of(const File& file, const ReadOptions& options) {
    if (!file.pixels()) throw InputError("it has no pixels: it is truncated, or is a DICOM report, plan or index");
    const Attributes& attributes = file.attributes();
    const int samples = attributes.word(Tag::samplesPerPixel).value_or(1);
    PixelFormat format{.colour = colourOf(attributes, samples),
                       .bitsAllocated = attributes.word(Tag::bitsAllocated).value_or(0),
                       .planar = samples > 1 && attributes.word(Tag::planarConfiguration) == 1};
    format.stored = {typeOf(file.pixels()->tag, format.bitsAllocated, attributes.word(Tag::pixelRepresentation) == 1),
                     {attributes.word(Tag::columns).value_or(0), attributes.word(Tag::rows).value_or(0)},
                     samples};
    if (format.stored.bytes() == 0) throwDamaged("DICOM", "it has no rows or no columns");

    format.bitsStored = attributes.word(Tag::bitsStored).value_or(0);
    if (format.bitsStored == 0 || format.bitsStored > format.bitsAllocated) format.bitsStored = format.bitsAllocated;
    format.highBit =
        std::clamp(attributes.word(Tag::highBit).value_or(0), format.bitsStored - 1, format.bitsAllocated - 1);

    if (format.colour == Colour::palette && options.asLabels) format.colour = Colour::grey;
    format.decoded = format.stored;
    if (format.colour == Colour::palette) {
        const std::vector<std::uint16_t> descriptor = attributes.words(Tag::paletteDescriptor);
        format.decoded = {descriptor.size() == 3 && descriptor[2] == 8 ? Type::u8 : Type::u16, format.stored.size, 3};
    } else if (samples == 1 && !attributes.items(Tag::modalityTableSequence).empty()) {
        const Attributes& table = attributes.items(Tag::modalityTableSequence).front();
        format.hasModalityTable = !table.values.empty();
        if (format.hasModalityTable) format.decoded.type = Type::u16;
    }
    return format;
}

std::vector<Frame> framesOf(const File& file, const PixelFormat& format) {
    const Attributes& shared = file.attributes();
    const double claimed = std::max(shared.number(Tag::numberOfFrames).value_or(1), 1.0);
    if (claimed > mostFrames) throwDamaged("DICOM", fmt::format("it claims {} frames", claimed));
    const auto count = static_cast<std::int64_t>(claimed);

    const std::vector<Attributes>& own = file.frameAttributes();
    const std::vector<double> offsets = shared.numbers(Tag::gridFrameOffsets);
    const Spacing fallback = fallbackSpacing(shared);
    std::vector<Frame> frames;
    std::map<int, double> earlier;  // How many frames each segment has had.
    for (std::int64_t i = 0; i < count; ++i) {
        const bool hasOwn = i < std::ssize(own);
        Frame& frame = frames.emplace_back(frameOf({hasOwn ? &own[i] : nullptr, shared}, fallback));
        if (format.decoded.channels > 1 || format.hasModalityTable) frame.rescale = {};
        if (format.decoded.channels > 1) frame.window.reset();
        // The file's position is that of its first frame. A dose grid lists the others', and the rest are evenly
        // spaced.
        if (frame.plane && !frame.timed && !(hasOwn && !own[i].text(Tag::position).empty())) {
            const double offset = std::ssize(offsets) >= count
                                      ? offsets[i] - offsets[0]
                                      : earlier[frame.segment]++ * frame.nominalGap.value_or(1);
            frame.plane->origin = sum(frame.plane->origin, scaled(frame.plane->axes[2], offset));
        }
    }
    return frames;
}

Identity identityOf(const File& file, const Frame& first) {
    return {std::string(file.attributes().text(Tag::instanceUid)),
            first.instance,
            first.plane ? first.plane->origin : Vector{},
            {first.rescale.slope, first.rescale.intercept, first.echo, static_cast<double>(first.imageType),
             first.timePoint, first.acquisition}};
}

bool hasSeveralScales(const File& file) {
    const std::vector<Spacing> all = regionSpacings(file.attributes());
    return !statedSpacing({nullptr, file.attributes()}) && std::ranges::any_of(all, [&](const Spacing& spacing) {
        return std::abs(spacing[0] / all[0][0] - 1) > 0.01 || std::abs(spacing[1] / all[0][1] - 1) > 0.01;
    });
}

void checkHolds(File& file, const PixelFormat& format, std::int64_t frames) {
    const std::int64_t least = leastStored(file, format, frames);
    if (least > file.pixels()->length || !file.stream().mayHold(least)) {
        throw InputError(fmt::format("the file is truncated: it lacks some of the {} bytes of its pixels", least));
    }
}

bool areAlike(const PixelFormat& a, const PixelFormat& b) {
    return a.decoded.type == b.decoded.type && a.decoded.size == b.decoded.size &&
           a.decoded.channels == b.decoded.channels &&
           (a.colour == Colour::invertedGrey) == (b.colour == Colour::invertedGrey);
}

bool areParallel(const Frame& a, const Frame& b) {
    if (!a.plane || !b.plane) return !a.plane && !b.plane;
    constexpr double leastCosine = 0.99999;  // A quarter of a degree.
    return dot(a.plane->axes[0], b.plane->axes[0]) > leastCosine &&
           dot(a.plane->axes[1], b.plane->axes[1]) > leastCosine;
}

}  // namespace cuscope::io::dicom
