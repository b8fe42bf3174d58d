#include "viewer/sources/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "viewer/base/details.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/prepare.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

std::string cautionFor(const Frame& value, const Frame& reference) {
    const auto clashes = [](const Frame& bytes, const Frame& floats) {
        return bytes.tensor.type == Type::u8 && bytes.extremes().hi > 1 && isFloat(floats.tensor.type) &&
               floats.nominalRange.hi == 1;
    };
    const auto hasOwnColours = [](const Frame& points) { return points.colours && points.channels() != 6; };
    if (hasOwnColours(value) || hasOwnColours(reference)) return "the points are compared without their colours";
    if (value.orientation.has_value() != reference.orientation.has_value()) return std::string(unorientedCaution);
    if (!clashes(value, reference) && !clashes(reference, value)) return {};
    return "u8 values of 0..255 are compared as they are with floats of 0..1";
}

FramePtr alignedFrame(const Frame& value, const FramePtr& reference, cudaStream_t stream) {
    Frame aligned = *reference;
    try {
        aligned.tensor = alignedTo(value, *reference, Fit::exact);
    } catch (const InputError& error) {
        const std::string readings =
            fmt::format("; they were read as {} and as {}", value.axes.text(), reference->axes.text());
        throw InputError(fmt::format("the reference does not fit: {}{}", error.what(),
                                     value.kind() != reference->kind() ? readings : ""));
    }
    aligned.axes = value.axes;
    aligned.index = value.index;
    aligned.spacing = value.spacing;
    aligned.orientation = value.orientation;
    if (value.channels() == reference->channels()) return std::make_shared<Frame>(std::move(aligned));
    aligned.alpha = false;
    return std::make_shared<Frame>(measure(static_cast<const Part&>(aligned), stream));
}

/// A plain array's rows and columns are its last two axes, whatever it has been taken for.
std::optional<MatrixAxes> matrixOf(const Part& part) {
    const std::optional<std::size_t> rows = part.axes.find("h");
    const std::optional<std::size_t> columns = part.axes.find("w");
    return rows && columns && !part.guessed ? std::optional<MatrixAxes>({*rows, *columns}) : std::nullopt;
}

Axes asMatrix(Axes cloud) {
    cloud.names[cloud.find("p").value()] = "h";
    cloud.names[cloud.find("c").value()] = "w";
    return Axes::parse(cloud.text());
}

/// Red for what is wrong, also in only one of three channels, and a quiet grey for what is right.
void colourByTolerance(Frame& frame, cudaStream_t stream) {
    frame.lookupTable.assign(256, rgba8(255, 64, 48));
    frame.lookupTable.front() = rgba8(44, 52, 62);
    frame.lookupColours = copyTo(frame.tensor.memory, std::as_bytes(std::span(frame.lookupTable)), stream);
}

}  // namespace

Comparison::Comparison(const FramePtr& value, const FramePtr& reference, cudaStream_t stream,
                       const std::optional<Tolerance>& tolerance)
    : aligned_(alignedFrame(*value, reference, stream)),
      value_(*value),
      reference_(*aligned_),
      caution_(cautionFor(*value, *reference)),
      tolerance_(tolerance ? tolerance : detailsOf(*value).tolerance) {
    if (tolerance_) verdict_.emplace();
    if (value->isEmpty()) return;
    if (value_.tensor.memory != reference_.tensor.memory) {
        value_ = onHost(value_, stream);
        reference_ = onHost(reference_, stream);
    }
    difference_ = cuscope::difference(inStandardOrder(value_), inStandardOrder(reference_), stream);
    // With nothing to measure, a result that is wrong everywhere must not look perfect.
    if (difference_.finite == 0 && difference_.nonFiniteMismatches > 0) difference_.maxAbs = NAN;
    if (!tolerance_) return;
    const Verdict& verdict = verdict_.emplace(verdictOn(pair(stream), matrixOf(value_)));
    if (verdict) return;
    worst_ = verdict.absolute.error > 0 ? verdict.absolute.index
                                        : unravel(pair(stream).nextWorst({}).value().position, value_.tensor.shape);
}

double Comparison::peak() const {
    const auto [lo, hi] = aligned_->nominalRange;
    return std::max(lo, hi) > 0 ? std::max(lo, hi) : std::abs(hi - lo);
}

Range errorRange(const std::vector<ChannelStatistics>& statistics, Metric metric) {
    std::array<double, 2> largest{};
    for (std::size_t c = 0; c < statistics.size(); ++c) {
        double& reach = largest[c < 3 ? 0 : 1];
        reach = std::fmax(reach, std::fmax(-statistics[c].min, statistics[c].max));
    }
    const double top = largest[0] > 0 ? largest[0] : largest[1] > 0 ? largest[1] : 1;
    return {metric == Metric::signedError ? -top : 0, top};
}

double psnrOf(const Difference& difference, double peak) {
    return difference.rmse() == 0 ? HUGE_VAL : 20 * std::log10(peak / difference.rmse());
}

std::string Comparison::excessOver(double limit, cudaStream_t stream) const {
    std::vector<std::string> faults;
    if (const std::int64_t count = difference_.nonFiniteMismatches; count > 0) {
        faults.push_back(fmt::format("a sample that is not finite differs at {}{}",
                                     describe(difference_.mismatchAt, stream),
                                     count > 1 ? fmt::format(", and {} more do", count - 1) : ""));
    }
    if (difference_.maxAbs > limit) {
        faults.push_back(fmt::format("the largest absolute error is {}, above {}, at {}", difference_.maxAbs, limit,
                                     describe(difference_.largestAt, stream)));
    }
    return fmt::format("{}", fmt::join(faults, "; "));
}

std::string Comparison::describe(std::int64_t position, cudaStream_t stream) const {
    const Index element = elementAt(position, value_);
    const std::optional<std::size_t> channels = value_.channels() <= 4 ? value_.axes.find("c") : std::nullopt;
    const auto valuesOf = [&](const Part& part) {
        const Probe probe(part.tensor, element, channels, stream);
        std::string text = probe.text();
        for (std::int64_t c = 1; c < probe.size(); ++c) text += ' ' + probe.text(c);
        return text;
    };
    const auto along = [&](std::optional<std::size_t> axis) { return axis ? element[*axis] : 0; };

    std::string place = fmt::format("{},{}", along(value_.axes.find("w")), along(value_.axes.find("h")));
    if (const std::optional<std::size_t> stack = stackAxisOf(value_)) place += fmt::format(",{}", along(stack));
    if (!outerAxesOf(value_).empty() || value_.kind() == Kind::points)
        place = fmt::format("index {}", position / value_.channels());
    return fmt::format("{} ({} against {}), which is {}", place, valuesOf(value_), valuesOf(reference_),
                       indexText(element));
}

FramePtr Comparison::error(Metric metric, cudaStream_t stream) const {
    auto [part, out] = allocateLike(value_, Type::f32);
    writeError(value_.tensor, reference_.tensor, metric, static_cast<float*>(out), stream, tolerance());
    if (part.kind() == Kind::points) assignAxes(part, asMatrix(part.axes));
    const auto frame = std::make_shared<Frame>(measure(std::move(part), stream));
    frame->range = frame->nominalRange = frame->defaultRange = errorRange(frame->statistics, metric);
    if (metric == Metric::tolerance) colourByTolerance(*frame, stream);
    return frame;
}

}  // namespace cuscope::viewer
