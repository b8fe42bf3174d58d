#include "viewer/sources/measurements.hpp"

#include <fmt/format.h>

#include "interop/src/text.hpp"
#include "kernels/src/layer_engine.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

/// Lets `fill` write some elements in a memory, and gives them on the host.
template <class T, class Fill>
std::vector<T> computed(Memory memory, std::int64_t count, cudaStream_t stream, const Fill& fill) {
    const std::int64_t bytes = count * std::int64_t{sizeof(T)};
    const std::shared_ptr<void> storage = engineFor(memory).allocate(bytes);
    fill(static_cast<T*>(storage.get()));
    const Array host = engineFor(memory).probe(View::packed(storage.get(), Type::u8, {bytes}, 1, memory), stream);
    const auto* first = static_cast<const T*>(host.view.data);
    return {first, first + count};
}

}  // namespace

Range extremesOf(const Tensor& tensor, cudaStream_t stream) {
    const ChannelStatistics all = measure(tensor, std::nullopt, {}, stream).statistics.front();
    return all.min < all.max ? Range{all.min, all.max} : HistogramRule::rangeAround(all.min);
}

std::string_view unitOf(const Frame& frame) {
    if (frame.kind() == Kind::points) return frame.depthImage ? "m" : "";
    return frame.orientation || frame.spacing != std::array<double, 3>{1, 1, 1} ? "mm" : "";
}

double distanceBetween(const Part& part, Extent from, Extent to) {
    return glm::length(voxelsToWorld(part) * glm::dvec4(to.x - from.x, to.y - from.y, to.z - from.z, 0));
}

FramePtr regionOf(const Part& part, Extent first, Extent size, cudaStream_t stream) {
    Part region = part;
    for (int i = 0; i < 3; ++i) {
        if (const std::optional<std::size_t> axis = part.axes.find(spaceAxes[i]))
            region.tensor = narrowed(region.tensor, *axis, first[i], size[i]);
    }
    region.range.reset();
    return std::make_shared<Frame>(measure(std::move(region), stream));
}

void requireWithin(const Frame& frame, Rect rectangle) {
    if (frame.kind() == Kind::points) throw InputError("a region is of a picture or a volume, and not of points");
    const auto [x, y, width, height] = rectangle;
    const Extent size = frame.view().size;
    if (std::min(x, y) < 0 || std::min(width, height) < 1 || width > size.x - x || height > size.y - y)
        throw InputError(concat(fmt::format("the region {},{},{},{} is not within ", x, y, width, height), size));
}

void requireWithin(const Frame& frame, const std::array<Extent, 2>& ends) {
    if (frame.kind() == Kind::points || frame.isEmpty()) throw InputError("a profile is of a picture or a volume");
    const Extent size = frame.view().size;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::min(ends[0][axis], ends[1][axis]) < 0 || std::max(ends[0][axis], ends[1][axis]) >= size[axis])
            throw InputError(concat("an end of the profile is outside ", size));
    }
}

FramePtr regionOf(const Frame& frame, Rect rectangle, cudaStream_t stream) {
    requireWithin(frame, rectangle);
    return regionOf(frame, {rectangle.x, rectangle.y, 0}, {rectangle.width, rectangle.height, frame.view().size.z},
                    stream);
}

double standardDeviationOf(const Frame& frame, std::int64_t channel, cudaStream_t stream) {
    const std::optional<std::size_t> axis = frame.axes.find("c");
    const Tensor values = axis ? narrowed(frame.tensor, *axis, channel) : frame.tensor;
    const double mean = frame.statistics[channel].mean;
    if (std::isnan(mean)) return mean;
    const std::shared_ptr<const void> stored = copyTo(values.memory, std::as_bytes(std::span(&mean, 1)), stream);
    return difference(values, {stored.get(), Type::f64, values.shape, Index(values.shape.size()), values.memory},
                      stream)
        .rmse();
}

Profile profileOf(const View& view, Extent from, Extent to, cudaStream_t stream) {
    if (isComplex(view.type)) throw InputError("a profile is of real numbers");
    std::int64_t steps = 0;
    for (int axis = 0; axis < 3; ++axis) steps = std::max(steps, std::abs(to[axis] - from[axis]));
    const std::int64_t samples = std::min(steps + 1, Profile::mostSamples);
    return {view.channels, computed<double>(view.memory, samples * view.channels, stream, [&](double* out) {
                layerEngineFor(view.memory).run(LineSampling{view, from, to, samples, out}, stream);
            })};
}

std::map<std::int64_t, std::int64_t> countLabels(const View& ids, cudaStream_t stream) {
    using Slot = LabelCounting::Slot;
    const auto fill = [&](Slot* table) { layerEngineFor(ids.memory).run(LabelCounting{ids, table}, stream); };
    std::map<std::int64_t, std::int64_t> counts;
    for (const Slot& slot : computed<Slot>(ids.memory, LabelCounting::slots + 1, stream, fill)) {
        if (slot.count != 0) counts[static_cast<std::int64_t>(slot.id)] = static_cast<std::int64_t>(slot.count);
    }
    return counts;
}

}  // namespace cuscope::viewer
