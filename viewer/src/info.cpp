#include "viewer/src/info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "viewer/src/probe.hpp"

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
    if (content.kind == io::Kind::points) return Json::array({x});
    return content.kind == io::Kind::image ? Json::array({x, y}) : Json::array({x, y, z});
}

/// One number is an index in storage order.
Texel texelAt(const std::vector<std::int64_t>& at, const Content& content) {
    const Extent size = content.view.size;
    const Texel texel = at.size() == 1 ? Texel{at[0] % size.x, at[0] / size.x % size.y, at[0] / size.x / size.y}
                                       : Texel{at[0], at[1], at.size() > 2 ? at[2] : 0};
    if (content.kind == io::Kind::volume && at.size() == 2) throw InputError("--at needs X,Y,Z in a volume");
    if (std::min({texel.x, texel.y, texel.z}) < 0 || texel.x >= size.x || texel.y >= size.y || texel.z >= size.z) {
        throw InputError(fmt::format("--at {} is outside {}", fmt::join(at, ","), describeShape(content)));
    }
    return texel;
}

Json probeOf(const std::vector<std::int64_t>& at, const Content& content, cudaStream_t stream) {
    const Probe probe(content.view, texelAt(at, content), stream);
    Json value = Json::array();
    for (int c = 0; c < probe.channels(); ++c) {
        value.push_back(std::visit([](auto number) { return jsonOf(number); }, probe.number(c)));
    }
    return {{"at", at}, {"value", value}};
}

}  // namespace

std::string infoOf(const std::string& name, const Content& content,
                   const std::vector<std::vector<std::int64_t>>& probes, const Comparison* comparison,
                   cudaStream_t stream) {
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
    if (content.kind == io::Kind::image) info["spacing"].erase(2);
    info["probes"] = Json::array();
    for (const auto& at : probes) info["probes"].push_back(probeOf(at, content, stream));

    if (comparison != nullptr) {
        const Difference& difference = comparison->difference();
        info["difference"] = {{"max_abs", jsonOf(difference.maxAbs)},
                              {"rmse", jsonOf(difference.rmse())},
                              {"psnr", jsonOf(comparison->psnr())},
                              {"differing", difference.differing}};
    }
    return info.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace cuscope::viewer
