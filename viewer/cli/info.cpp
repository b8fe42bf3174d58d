#include "viewer/cli/info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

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

Json sizeOf(const Content& content) {
    const auto [x, y, z] = content.view.size;
    if (content.kind == Kind::points) return Json::array({x});
    return content.kind == Kind::image ? Json::array({x, y}) : Json::array({x, y, z});
}

/// One number is an index in storage order, through all items. Two take their z from --slice.
Probe probeAt(const std::vector<std::int64_t>& at, std::optional<std::int64_t> slice, const Content& content,
              cudaStream_t stream) {
    const Extent size = content.view.size;
    if (content.kind == Kind::volume && at.size() == 2 && !slice) throw InputError("a place in a volume needs X,Y,Z");
    const bool indexed = at.size() == 1 && at[0] >= 0 && at[0] < content.items * size.count();
    const Texel texel = indexed ? Texel::at(at[0] % size.count(), size)
                                : Texel{at[0], at.size() > 1 ? at[1] : -1, at.size() > 2 ? at[2] : slice.value_or(0)};
    if (std::min({texel.x, texel.y, texel.z}) < 0 || texel.x >= size.x || texel.y >= size.y || texel.z >= size.z) {
        throw InputError(fmt::format("the place {} is outside {}", fmt::join(at, ","), describeShape(content)));
    }
    return {content.item(indexed ? at[0] / size.count() : 0), texel, stream};
}

Json jsonOf(const std::vector<std::int64_t>& at, const Probe& probe) {
    Json value = Json::array();
    for (int c = 0; c < probe.channels(); ++c) {
        value.push_back(std::visit([](auto number) { return jsonOf(number); }, probe.number(c)));
    }
    return {{"at", at}, {"value", value}};
}

}  // namespace

std::string infoOf(const std::string& name, const Content& content,
                   const std::vector<std::vector<std::int64_t>>& probes, std::optional<std::int64_t> slice,
                   const Comparison* comparison, cudaStream_t stream) {
    Json info{
        {"name", name}, {"kind", kindNames.at(static_cast<std::size_t>(content.kind))}, {"size", sizeOf(content)}};
    if (content.batchSize() > 1) info["batch"] = content.batchSize();
    info["channels"] = content.view.channels;
    info["type"] = nameOf(content.view.type);
    for (int c = 0; c < content.view.channels; ++c) {
        info["min"].push_back(jsonOf(content.statistics[c].min));
        info["max"].push_back(jsonOf(content.statistics[c].max));
        info["mean"].push_back(jsonOf(content.statistics[c].mean));
    }
    info["nan"] = content.nanCount();
    info["inf"] = content.infCount();
    info["spacing"] = content.spacing;
    if (content.kind == Kind::image) info["spacing"].erase(2);
    info["probes"] = Json::array();
    for (const auto& at : probes) info["probes"].push_back(jsonOf(at, probeAt(at, slice, content, stream)));

    if (comparison != nullptr) {
        const Difference& difference = comparison->difference();
        info["difference"] = {{"max_abs", jsonOf(difference.maxAbs)},
                              {"rmse", jsonOf(difference.rmse())},
                              {"psnr", jsonOf(comparison->psnr())},
                              {"differing", difference.differing},
                              {"non_finite", difference.nonFiniteMismatches}};
    }
    return info.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cuscope::viewer
