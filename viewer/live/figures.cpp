#include "viewer/live/figures.hpp"

#include <algorithm>

#include "kernels/src/engine.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "viewer/base/values.hpp"

namespace cuscope::live {
namespace {

std::array<std::uint8_t, Figures::bins> coarsened(const Histogram& fine, bool isWhole, Range to) {
    std::array<double, Figures::bins> counts{};
    const auto placeOf = [&](double value) {
        return Figures::bins * std::clamp(viewer::shareOfRange(value, to), 0.0, 1.0);
    };
    for (int bin = 0; bin < fine.bins; ++bin) {
        double count = 0;
        for (const auto& channel : fine.counts) count += static_cast<double>(channel[bin]);
        // A bin is shared among those that it overlaps. Its last whole number is one short of its upper edge.
        const double from = placeOf(fine.edge(bin));
        const double until = std::max(from, placeOf(fine.edge(bin + 1) - (isWhole ? 1 : 0)));
        const int first = std::min<int>(static_cast<int>(from), Figures::bins - 1);
        if (from == until) counts[first] += count;
        for (int i = first; i < until && from < until; ++i)
            counts[i] += count * (std::min<double>(i + 1, until) - std::max<double>(i, from)) / (until - from);
    }
    std::array<std::uint8_t, Figures::bins> levels{};
    const double fullest = std::max(std::ranges::max(counts), 1.0);
    std::ranges::transform(counts, levels.begin(), [&](double count) { return std::ceil(255 * (count / fullest)); });
    return levels;
}

}  // namespace

Figures figuresOf(const Tensor& tensor, std::span<const ChannelStatistics> channels, const Histogram& histogram) {
    Figures figures;
    double finite = 0;
    double mean = 0;
    for (const ChannelStatistics& channel : channels) {
        figures.hasNonFinite |= channel.nan + channel.inf > 0;
        const std::int64_t count = elementCount(tensor) / std::ssize(channels) - channel.nan - channel.inf;
        if (count == 0) continue;
        figures.min = std::fmin(figures.min, channel.min);
        figures.max = std::fmax(figures.max, channel.max);
        finite += static_cast<double>(count);
        figures.mean = mean = std::lerp(mean, channel.mean, static_cast<double>(count) / finite);
    }
    if (figures.min / 2 < figures.max / 2)
        figures.histogram = coarsened(histogram, !isFloat(tensor.type), {figures.min, figures.max});
    return figures;
}

Figures figuresOf(const Findings& findings) {
    const auto [min, max, mean] = std::array{findings.min, findings.max, findings.mean};
    const bool hasNonFinite = findings.hasNan != 0 || findings.hasInfinity != 0;
    const bool isSound = std::isfinite(min) && std::isfinite(max) && min <= mean && mean <= max;
    return isSound ? Figures{min, max, mean, hasNonFinite} : Figures{.hasNonFinite = hasNonFinite};
}

Figures figuresOf(const Tensor& tensor) {
    if (elementCount(tensor) == 0) return {};
    if (isComplex(tensor.type)) {
        const std::shared_ptr<void> magnitudes = cpuEngine().allocate(packedBytes(tensor) / 2);
        writeComplexPart(tensor, ComplexPart::magnitude, 0, magnitudes.get(), nullptr);
        return figuresOf(packedTensor(magnitudes.get(), realTypeOf(tensor.type), tensor.shape, Memory::host));
    }
    const Measures measures = measure(tensor, std::nullopt, {.channels = 1, .isWhole = !isFloat(tensor.type)}, nullptr);
    return figuresOf(tensor, std::span(measures.statistics).first(1), measures.histogram);
}

}  // namespace cuscope::live
