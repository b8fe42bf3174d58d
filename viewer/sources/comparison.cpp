#include "viewer/sources/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

/// Errors are small, so they are scaled to the largest. A fourth channel is not shown with the others, and counts only
/// if they have none.
Range errorRange(const Statistics& statistics, Metric metric) {
    const auto reach = [&](int c) { return std::fmax(0, std::fmax(-statistics[c].min, statistics[c].max)); };
    double largest = std::max({reach(0), reach(1), reach(2)});
    if (largest == 0) largest = reach(3) > 0 ? reach(3) : 1;
    return {metric == Metric::signedError ? -largest : 0, largest};
}

}  // namespace

Comparison::Comparison(std::shared_ptr<const Content> value, std::shared_ptr<const Content> reference,
                       cudaStream_t stream)
    : value_(std::move(value)), reference_(std::move(reference)) {
    try {
        order_ = alignment(*reference_, *value_);
        if (value_->items != reference_->items || value_->view.channels != reference_->view.channels) {
            throw InputError(fmt::format("the {} differ, {} against {}",
                                         value_->items != reference_->items ? "batches" : "channels",
                                         describeShape(*value_), describeShape(*reference_)));
        }
    } catch (const InputError& error) {
        const std::string readings =
            fmt::format("; they were read as {} and as {}", value_->reading, reference_->reading);
        throw InputError(fmt::format("the reference does not fit: {}{}", error.what(),
                                     value_->kind != reference_->kind ? readings : ""));
    }
    for (std::int64_t i = 0; value_->view.size.x > 0 && i < value_->items; ++i) {
        const auto [a, b] = pairOf(i, stream);
        Difference item = engineFor(a.view.memory).difference(a.view, b.view, stream);
        for (std::int64_t* at : {&item.largestAt, &item.mismatchAt})
            *at += *at != Difference::nowhere ? i * a.view.size.count() : 0;
        difference_.merge(item);
    }
    // With nothing to measure, a result that is wrong everywhere must not look perfect.
    if (difference_.finite == 0 && difference_.nonFiniteMismatches > 0) difference_.maxAbs = NAN;
}

double Comparison::psnr() const {
    const Range range = reference_->defaultRange;
    const double rmse = difference_.rmse();
    const double top = std::max(range.lo, range.hi);
    return rmse == 0 ? HUGE_VAL : 20 * std::log10((top > 0 ? top : std::abs(range.hi - range.lo)) / rmse);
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

std::string Comparison::describe(std::int64_t index, cudaStream_t stream) const {
    const Extent size = value_->view.size;
    const std::int64_t item = index / size.count();
    const Texel texel = Texel::at(index % size.count(), size);
    const auto valuesOf = [&](const View& view) {
        const Probe probe(view, texel, stream);
        std::string text = probe.text(0);
        for (int c = 1; c < probe.channels(); ++c) text += ' ' + probe.text(c);
        return text;
    };
    const std::string place = value_->items > 1 || value_->kind == Kind::points ? fmt::format("index {}", index)
                              : size.z > 1 ? fmt::format("{},{},{}", texel.x, texel.y, texel.z)
                                           : fmt::format("{},{}", texel.x, texel.y);
    return fmt::format("{} ({} against {})", place, valuesOf(value_->item(item)), valuesOf(referenceItem(item)));
}

std::string Comparison::caution() const {
    const auto clashes = [](const Content& bytes, const Content& floats) {
        return bytes.view.type == Type::u8 && bytes.extremes().hi > 1 && isFloat(floats.view.type) &&
               floats.defaultRange.hi == 1;
    };
    if (value_->colours || reference_->colours) return "the points are compared without their colours";
    if (value_->orientation.has_value() != reference_->orientation.has_value()) return std::string(unorientedCaution);
    if (!clashes(*value_, *reference_) && !clashes(*reference_, *value_)) return {};
    return "u8 values of 0..255 are compared as they are with floats of 0..1";
}

std::pair<Array, Array> Comparison::pairOf(std::int64_t item, cudaStream_t stream) const {
    const bool together = value_->view.memory == reference_->view.memory;
    const auto place = [&](const View& view, const Content& content) {
        return together || view.memory == Memory::host ? Array{view, content.storage}
                                                       : content.engine().probe(view, stream);
    };
    return {place(value_->item(item), *value_), place(referenceItem(item), *reference_)};
}

std::shared_ptr<const Content> Comparison::error(Metric metric, std::int64_t item, cudaStream_t stream) {
    if (error_ && errorKey_ == std::pair(metric, item)) return error_;
    error_.reset();
    const auto [a, b] = pairOf(item, stream);
    const Array samples = engineFor(a.view.memory).error(a.view, b.view, metric, stream);

    io::Decoded decoded;
    decoded.kind = value_->kind;
    decoded.spacing = value_->spacing;
    decoded.view = samples.view;
    decoded.storage = samples.storage;
    decoded.range = errorRange(engineFor(a.view.memory).measure(samples.view, {}, stream).statistics, metric);
    error_ = std::make_shared<Content>(measure(std::move(decoded), stream));
    errorKey_ = {metric, item};
    return error_;
}

}  // namespace cuscope::viewer
