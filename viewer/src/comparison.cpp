#include "viewer/src/comparison.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>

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
        throw InputError(fmt::format("the reference does not fit: {}", error.what()));
    }
    for (std::int64_t i = 0; value_->view.size.x > 0 && i < value_->items; ++i) {
        const auto [a, b] = pairOf(i, stream);
        difference_.merge(engineFor(a.view.memory).difference(a.view, b.view, stream));
    }
}

double Comparison::psnr() const {
    const Range range = reference_->defaultRange;
    const double rmse = difference_.rmse();
    const double top = std::max(range.lo, range.hi);
    return rmse == 0 ? HUGE_VAL : 20 * std::log10((top > 0 ? top : std::abs(range.hi - range.lo)) / rmse);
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
