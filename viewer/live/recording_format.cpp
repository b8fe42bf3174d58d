#include "viewer/live/recording_format.hpp"

#include <bit>

#include "interop/src/view_rules.hpp"
#include "kernels/src/tone.hpp"
#include "viewer/base/action.hpp"
#include "viewer/base/details.hpp"

namespace cuscope::live {
namespace {

/// These are stored, so they must not follow the words of the interface.
constexpr std::array<std::string_view, 3> kinds{"image", "volume", "points"};

}  // namespace

Json jsonOf(const Part& part) {
    Json json{{"type", nameOf(part.tensor.type)},
              {"shape", part.tensor.shape},
              {"axes", part.axes.text()},
              {"kind", viewer::wordFor(part.kind(), kinds)},
              {"guessed", part.guessed}};
    if (part.alpha) json["alpha"] = part.premultiplied ? "premultiplied" : "straight";
    if (part.spacing != Part{}.spacing) json["spacing"] = part.spacing;
    if (!part.index.empty()) json["index"] = part.index;
    if (part.range) json["range"] = {part.range->lo, part.range->hi};
    if (part.colormap) json["colormap"] = viewer::wordFor(*part.colormap, colormapNames());
    if (part.depth) json["intrinsics"] = std::bit_cast<std::array<float, 4>>(part.depth->intrinsics);
    if (part.depth && part.depth->scale) json["depth_scale"] = *part.depth->scale;
    if (part.shard) json["whole"] = part.shard->whole;
    if (part.shard) json["origin"] = part.shard->origin;
    if (part.details) json["details"] = Json::parse(jsonTextOf(*part.details));
    return json;
}

Part partOf(const Json& description, const Payload& payload) {
    const std::optional<Type> type = typeNamed(description.at("type").get<std::string>());
    if (!type) throw InputError("a frame's type is unknown");
    const Tensor packed{payload.data.get(), *type, description.at("shape").get<Index>(), {}, Memory::host};
    Part part = partIn(payload, 0, withStrides(packed), payload.bytes);
    part.axes = axesOf(description.at("axes").get<std::string>(),
                       viewer::choiceOf<Kind>(description.at("kind").get<std::string>(), kinds));
    part.guessed = description.value("guessed", false);
    part.alpha = description.contains("alpha");
    part.premultiplied = description.value("alpha", "") == "premultiplied";
    part.spacing = description.value("spacing", part.spacing);
    part.index = description.value("index", Index{});
    if (description.contains("range"))
        part.range = std::bit_cast<Range>(description["range"].get<std::array<double, 2>>());
    part.colormap = colormapNamed(description.value("colormap", ""));
    if (description.contains("intrinsics")) {
        part.depth = {std::bit_cast<Intrinsics>(description["intrinsics"].get<std::array<float, 4>>())};
        if (description.contains("depth_scale")) part.depth->scale = description["depth_scale"].get<float>();
    }
    if (description.contains("whole"))
        part.shard = {description["whole"].get<Index>(), description.at("origin").get<Index>()};
    if (description.contains("details")) part.details = parseDetails(description["details"].dump());
    part.plain = true;
    return part;
}

void addTo(Json& line, const Figures& figures) {
    if (figures.hasNonFinite) line["finite"] = false;
    if (std::isnan(figures.min)) return;
    line["mean"] = figures.mean;
    if (figures.min == figures.max) return;
    line["min"] = figures.min;
    line["max"] = figures.max;
    line["histogram"] = figures.histogram;
}

Figures figuresIn(const Json& line) {
    const auto number = [&](const char* key, double otherwise) {
        const auto found = line.find(key);
        return found != line.end() && found->is_number() ? found->get<double>() : otherwise;
    };
    const double mean = number("mean", NAN);
    return {number("min", mean), number("max", mean), mean, !line.value("finite", true),
            line.value("histogram", Figures{}.histogram)};
}

}  // namespace cuscope::live
