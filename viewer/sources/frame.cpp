#include "viewer/sources/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "viewer/base/attachments.hpp"
#include "viewer/sources/cloud.hpp"

namespace cuscope::viewer {
namespace {

/// Each has statistics of its own.
constexpr std::int64_t mostChannels = 1 << 20;

/// The range, where it does not depend on the values.
std::optional<Range> fixedRangeOf(const Part& part) {
    if (part.range) return part.range;
    const Type type = part.tensor.type;
    if (type == Type::boolean) return Range{0, 1};
    if (type == Type::u8) return Range{0, 255};
    if (type == Type::i8) return Range{-128, 127};
    if (type == Type::u16 && part.channels() >= 3) return Range{0, 65535};
    return std::nullopt;
}

/// The histogram covers the samples and any fixed range, except that a few outliers do not squeeze that range into
/// one bin.
HistogramRule histogramRuleOf(const Frame& frame, std::optional<Range> fixed) {
    HistogramRule rule{.channels = frame.channels() > 4 ? 1 : frame.colourChannels(),
                       .isWhole = !isFloat(frame.tensor.type)};
    if (!fixed) return rule;
    const auto [lo, hi] = std::minmax(fixed->lo, fixed->hi);
    rule.atLeast = {lo, hi};
    if (frame.linearLight) rule.atMost = {lo - 3 * (hi - lo), hi + 3 * (hi - lo)};
    return rule;
}

/// True if the range 0 to 1 would show these floats as nearly black, nearly flat, or without their negative half.
bool isBlankInUnitRange(Range bounds, bool linearLight) {
    const auto level = [&](double value) { return std::pow(std::clamp(value, 0.0, 1.0), linearLight ? 1 / 2.2 : 1); };
    const bool dark = level(bounds.hi) < 1.0 / 16;
    if (!(bounds.lo < bounds.hi)) return dark && bounds.hi != 0 && !linearLight;
    return dark || level(bounds.hi) - level(bounds.lo) < 1.0 / 64 || (!linearLight && -bounds.lo > bounds.hi / 2);
}

void chooseRanges(Frame& frame, std::optional<Range> fixed) {
    const Range bounds = frame.bounds();
    const bool floats = isFloat(frame.tensor.type);
    const bool aboutUnit = floats && bounds.lo >= -0.1 && bounds.hi <= 1.1;
    frame.nominalRange = fixed.value_or(aboutUnit ? Range{0, 1} : frame.extremes());
    const bool assumed = fixed ? floats && frame.linearLight : aboutUnit;
    frame.defaultRange =
        assumed && isBlankInUnitRange(bounds, frame.linearLight) ? frame.extremes() : frame.nominalRange;
}

Part realPartOf(const Part& numbers, ComplexPart which, double smallest, cudaStream_t stream) {
    auto [part, out] = allocateLike(numbers, realTypeOf(numbers.tensor.type));
    writeComplexPart(numbers.tensor, which, smallest, out, stream);
    return part;
}

}  // namespace

std::int64_t Frame::bytes() const {
    if (lent) return 0;
    std::int64_t total = packedBytes(*this);
    for (const FramePtr& image : {depthImage, colourImage}) total += image ? packedBytes(image->tensor) : 0;
    return total;
}

glm::dmat4 Frame::transformOf(std::int64_t item) const {
    return transforms.empty() ? glm::dmat4(1) : transforms[transforms.size() > 1 ? item : 0];
}

std::int64_t Frame::nanCount() const {
    std::int64_t count = 0;
    for (const ChannelStatistics& channel : statistics) count += channel.nan;
    return count;
}

std::int64_t Frame::infCount() const {
    std::int64_t count = 0;
    for (const ChannelStatistics& channel : statistics) count += channel.inf;
    return count;
}

Display Frame::nominalDisplay() const {
    Display display(nominalRange);
    display.srgb = linearLight;
    return display;
}

Range Frame::bounds(std::vector<std::int64_t> ofChannels) const {
    if (ofChannels.empty()) {
        for (int c = 0; c < colourChannels(); ++c) ofChannels.push_back(c);
    }
    Range all{NAN, NAN};
    for (const std::int64_t c : ofChannels)
        all = {std::fmin(all.lo, statistics[c].min), std::fmax(all.hi, statistics[c].max)};
    return all;
}

Range Frame::extremes(std::vector<std::int64_t> ofChannels) const {
    const auto [lo, hi] = bounds(std::move(ofChannels));
    return lo < hi ? Range{lo, hi} : HistogramRule::rangeAround(lo);
}

Frame measure(Part part, cudaStream_t stream) {
    validate(part.tensor);
    const std::int64_t channels = part.channels();
    if (channels > mostChannels) throw InputError(fmt::format("there may be at most {} channels", mostChannels));
    Frame frame{std::move(part)};
    if (frame.isEmpty()) {
        frame.statistics.assign(channels, {NAN, NAN, NAN, 0, 0});
        frame.box.fill({NAN, NAN});
        return frame;
    }

    const Part magnitudes =
        isComplex(frame.tensor.type) ? realPartOf(frame, ComplexPart::magnitude, 0, stream) : Part{};
    const Tensor& values = magnitudes.storage ? magnitudes.tensor : frame.tensor;
    const std::optional<Range> fixed = fixedRangeOf(frame);
    const std::optional<std::size_t> axis = frame.axes.find("c");
    const Measures measures =
        measure(values, channels > 4 ? std::nullopt : axis, histogramRuleOf(frame, fixed), stream);
    frame.histogram = measures.histogram;
    frame.statistics = channels > 4 ? statisticsAlong(values, *axis, stream)
                                    : std::vector(measures.statistics.begin(), measures.statistics.begin() + channels);
    if (frame.kind() == Kind::points) measurePoints(frame, stream);
    chooseRanges(frame, fixed);
    return frame;
}

std::pair<Part, void*> allocateLike(const Part& like, Type type) {
    const Memory memory = like.tensor.memory;
    const std::shared_ptr<void> storage = engineFor(memory).allocate(elementCount(like.tensor) * sizeOf(type));
    return {{.tensor = packedTensor(storage.get(), type, like.tensor.shape, memory),
             .storage = storage,
             .axes = like.axes,
             .index = like.index,
             .spacing = like.spacing,
             .orientation = like.orientation,
             .plain = like.plain},
            storage.get()};
}

void assignAxes(Part& part, const Axes& axes) {
    validate(axes, part.tensor);
    const auto isKept = [&](std::string_view name) { return axes.find(name) == part.axes.find(name); };
    if (!isKept("w") || !isKept("h") || !isKept("d")) {
        part.spacing = {1, 1, 1};
        part.orientation.reset();
    }
    if (!isKept("c")) part.alpha = part.plain && usuallyHasAlpha(part.tensor, axes);
    if (!isKept("p")) part.colours.reset();
    if (axes != part.axes) {
        for (const Attachment& attachment : layerAttachments) (part.*attachment.member).reset();
    }
    // A position holds for as long as the index axes are the same ones.
    const std::vector<std::size_t> before = part.axes.indexAxes();
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(before, axes.indexAxes()).in1 - before.begin());
    part.index.resize(std::min(part.index.size(), same));
    part.axes = axes;
    part.guessed = false;
}

FramePtr withAxes(const FramePtr& frame, const Axes& axes, cudaStream_t stream) {
    if (axes == frame->axes) return frame;
    Frame result = *frame;
    assignAxes(result, axes);
    result.transforms.clear();
    if (axes.find("c") == frame->axes.find("c") && axes.find("p") == frame->axes.find("p"))
        return std::make_shared<Frame>(std::move(result));
    return std::make_shared<Frame>(measure(static_cast<const Part&>(result), stream));
}

FramePtr complexPartOf(const Frame& frame, ComplexPart part, cudaStream_t stream) {
    // Zeros have no logarithm, so it stops where the type's digits do.
    const double smallest = frame.extremes().hi * (frame.tensor.type == Type::c64 ? 1e-7 : 1e-15);
    Part real = realPartOf(frame, part, smallest, stream);
    real.range = part == ComplexPart::phase ? Range{-std::numbers::pi, std::numbers::pi} : frame.range;
    real.colormap = frame.colormap;
    if (part == ComplexPart::phase) real.colormap = Colormap::twilight;
    if (part == ComplexPart::logMagnitude && !real.colormap) real.colormap = Colormap::inferno;
    const auto result = std::make_shared<Frame>(measure(std::move(real), stream));
    if (!result->range) result->defaultRange = result->extremes();
    return result;
}

std::string describeShape(const Tensor& tensor) { return fmt::format("{} {}", shapeText(tensor), nameOf(tensor.type)); }

}  // namespace cuscope::viewer
