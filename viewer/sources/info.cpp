#include "viewer/sources/info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "interop/src/text.hpp"
#include "viewer/base/action.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/measurements.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

using Json = nlohmann::ordered_json;

/// JSON has no NaN or infinity.
template <class T>
Json jsonOf(T number) {
    if constexpr (std::is_floating_point_v<T>) {
        if (!std::isfinite(number)) return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    return number;
}

Json jsonOf(std::complex<double> number) { return Json::array({jsonOf(number.real()), jsonOf(number.imag())}); }

Json jsonOf(const Number& number) {
    return std::visit([](auto value) { return jsonOf(value); }, number);
}

Json sizeOf(const Frame& frame) {
    const auto [x, y, z] = frame.view().size;
    if (frame.kind() == Kind::points) return Json::array({x});
    return frame.kind() == Kind::image ? Json::array({x, y}) : Json::array({x, y, z});
}

/// One number counts texels through all items. Two take their Z from --slice, or else from --index.
Index elementAtPlace(const Index& at, std::optional<std::int64_t> slice, const Frame& frame) {
    if (frame.kind() == Kind::volume && at.size() == 2 && !slice) throw InputError("a place in a volume needs X,Y,Z");
    const std::optional<std::size_t> stack = stackAxisOf(frame);
    Extent size = frame.view().size;
    if (stack) size.z = frame.tensor.shape[*stack];
    const auto outside = [&] {
        return InputError(concat(fmt::format("the place {}", fmt::join(at, ",")), " is outside ", size));
    };
    if (frame.isEmpty() || std::ranges::min(at) < 0) throw outside();
    if (at.size() == 1) {
        if (at[0] >= elementCount(frame.tensor) / frame.channels()) throw outside();
        return elementAt(at[0] * frame.channels(), frame);
    }

    Index element(frame.tensor.shape.size());
    for (std::size_t i = 0; i < frame.index.size(); ++i) element[frame.axes.indexAxes()[i]] = frame.index[i];
    const std::int64_t z = at.size() > 2 ? at[2] : slice.value_or(stack ? element[*stack] : 0);
    if (at[0] >= size.x || at[1] >= size.y || z >= size.z) throw outside();
    if (const auto across = frame.axes.find(frame.kind() == Kind::points ? "p" : "w")) element[*across] = at[0];
    if (const auto down = frame.axes.find("h")) element[*down] = at[1];
    if (stack) element[*stack] = z;
    return element;
}

/// As in NumPy, a negative index counts from the end.
Index checkedElement(Index index, const Tensor& tensor) {
    const auto misfit = [text = indexText(index), &tensor](std::string_view why) {
        return InputError(fmt::format("the element {} {} the shape {}", text, why, shapeText(tensor)));
    };
    if (index.size() != tensor.shape.size()) throw misfit("needs one number for each axis of");
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
        if (index[axis] < 0) index[axis] += tensor.shape[axis];
        if (index[axis] < 0 || index[axis] >= tensor.shape[axis]) throw misfit("is outside");
    }
    return index;
}

/// A scan's series in time is described by its first volume.
std::vector<ChannelStatistics> statisticsOf(const Frame& frame, cudaStream_t stream) {
    if (frame.plain || frame.kind() != Kind::volume || frame.length("t") == 1) return frame.statistics;
    Part first = frame;
    for (const std::size_t axis : frame.axes.indexAxes()) first.tensor = narrowed(first.tensor, axis, 0);
    return measure(std::move(first), stream).statistics;
}

/// Where the index axes stand.
Json jsonOfProfile(const Frame& frame, Extent from, Extent to, cudaStream_t stream) {
    requireWithin(frame, std::array{from, to});
    Tensor item = frame.tensor;
    for (std::size_t i = 0; i < frame.index.size(); ++i)
        item = narrowed(item, frame.axes.indexAxes()[i], frame.index[i]);
    const Profile profile = profileOf(viewOf(item, frame.axes), from, to, stream);
    Json values(profile.samples(), Json::array());
    for (std::size_t i = 0; i < profile.values.size(); ++i)
        values[i / profile.channels].push_back(jsonOf(profile.values[i]));
    return {{"length", distanceBetween(frame, from, to)}, {"values", values}};
}

}  // namespace

Rect regionIn(const Index& numbers) {
    if (numbers.size() != 4) throw InputError("a region is four numbers: x, y, a width and a height");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::array<Extent, 2> profileIn(const Index& n) {
    if (n.size() == 4) return {{{n[0], n[1], 0}, {n[2], n[3], 0}}};
    if (n.size() == 6) return {{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}}};
    throw InputError("a profile is the x and y, or the x, y and z, of each of its two ends");
}

void requireWithin(const Frame& frame, const InfoRequest& request) {
    if (request.region) requireWithin(frame, *request.region);
    if (request.profile) requireWithin(frame, *request.profile);
}

Comparison comparisonFor(const InfoRequest& request, const FramePtr& frame, const FramePtr& reference,
                         cudaStream_t stream) {
    Comparison whole(frame, reference, stream, request.tolerance);
    if (!request.region) return whole;
    const auto cropped = std::make_shared<Frame>(*regionOf(*whole.reference(), *request.region, stream));
    cropped->nominalRange = whole.reference()->nominalRange;
    return {regionOf(*frame, *request.region, stream), cropped, stream, request.tolerance};
}

void Differences::merge(const Differences& other) {
    total.merge(other.total);
    if (verdict && other.verdict) verdict->wrong += other.verdict->wrong;
}

std::string infoOf(const std::string& name, const Frame& frame, const InfoRequest& request,
                   std::optional<Differences> differences, cudaStream_t stream, std::optional<std::int64_t> steps) {
    Json info{{"name", name}, {"kind", wordFor(frame.kind(), kindNames)}, {"size", sizeOf(frame)}};
    std::int64_t batch = 1;
    for (const std::size_t axis : frame.axes.indexAxes()) batch *= frame.tensor.shape[axis];
    if (batch > 1) info["batch"] = batch;
    info["channels"] = frame.channels();
    info["type"] = nameOf(frame.tensor.type);
    info["shape"] = frame.tensor.shape;
    info["axes"] = frame.axes.text();
    info["parts"] = frame.otherParts;
    if (frame.stamp) {
        info["step"] = frame.stamp->step;
        info["steps"] = steps.value_or(frame.stamp->call + 1);
        info["rank"] = frame.stamp->rank;
    }
    if (request.trapped) info["trapped"] = *request.trapped;
    if (frame.faces) info["faces"] = frame.faces->tensor.shape[1];

    const FramePtr region = request.region ? regionOf(frame, *request.region, stream) : nullptr;
    const Frame& measured = region ? *region : frame;
    for (const ChannelStatistics& channel : statisticsOf(measured, stream)) {
        info["min"].push_back(jsonOf(channel.min));
        info["max"].push_back(jsonOf(channel.max));
        info["mean"].push_back(jsonOf(channel.mean));
    }
    info["nan"] = measured.nanCount();
    info["inf"] = measured.infCount();
    info["spacing"] = frame.spacing;
    if (frame.kind() == Kind::image) info["spacing"].erase(2);

    info["probes"] = Json::array();
    for (const Index& at : request.places) {
        const Probe probe(frame.tensor, elementAtPlace(at, request.slice, frame), frame.axes.find("c"), stream);
        Json values = Json::array();
        for (std::int64_t c = 0; c < probe.size(); ++c) values.push_back(jsonOf(probe.number(c)));
        info["probes"].push_back({{"at", at}, {"value", values}});
    }
    for (const Index& index : request.elements) {
        const Probe probe(frame.tensor, checkedElement(index, frame.tensor), {}, stream);
        info["elements"].push_back({{"index", index}, {"value", jsonOf(probe.number())}});
    }
    if (request.profile)
        info["profile"] = jsonOfProfile(frame, request.profile->front(), request.profile->back(), stream);

    if (!differences && frame.ownReference)
        differences =
            Differences::of(comparisonFor(request, std::make_shared<Frame>(frame), frame.ownReference, stream));
    if (differences) {
        const Difference& difference = differences->total;
        info["difference"] = {{"max_abs", jsonOf(difference.maxAbs)},
                              {"rmse", jsonOf(difference.rmse())},
                              {"psnr", jsonOf(psnrOf(difference, differences->peak))},
                              {"differing", difference.differing},
                              {"non_finite", difference.nonFiniteMismatches}};
        if (differences->verdict) info["difference"]["wrong"] = differences->verdict->wrong;
    }
    return info.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cuscope::viewer
