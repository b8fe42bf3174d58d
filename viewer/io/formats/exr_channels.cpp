#include "viewer/io/formats/exr_channels.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>
#include <set>
#include <string_view>

namespace cuscope::io {
namespace {

/// Full names, by the role that the last part gives.
using Layer = std::map<std::string, std::string, std::less<>>;

std::string roleOf(std::string suffix) {
    for (char& c : suffix) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    const bool spelledOut = suffix == "RED" || suffix == "GREEN" || suffix == "BLUE" || suffix == "ALPHA";
    return spelledOut ? suffix.substr(0, 1) : suffix;
}

std::vector<std::string> pick(const Layer& layer, std::initializer_list<std::string_view> roles) {
    std::vector<std::string> names;
    for (const std::string_view role : roles) {
        if (const auto found = layer.find(role); found != layer.end()) names.push_back(found->second);
    }
    return names;
}

/// Beside an X, a Y is a coordinate and not luminance.
bool hasLuminance(const Layer& layer) { return layer.contains("Y") && !layer.contains("X"); }

bool hasRgb(const Layer& layer) { return pick(layer, {"R", "G", "B"}).size() == 3; }

ExrChannels channelsOf(const std::string& name, const Layer& layer) {
    ExrChannels chosen{name, pick(layer, {"R", "G", "B"})};
    if (!hasRgb(layer) && hasLuminance(layer)) {
        chosen.chroma = layer.contains("RY") && layer.contains("BY");
        chosen.names = chosen.chroma ? pick(layer, {"Y", "RY", "BY"}) : pick(layer, {"Y"});
    } else if (chosen.names.empty()) {
        for (const auto& [role, fullName] : layer) {
            if (role != "A" && chosen.names.size() < 4) chosen.names.push_back(fullName);
        }
    }
    if (layer.contains("A") && chosen.names.size() < 4) {
        chosen.names.push_back(layer.at("A"));
        chosen.alpha = chosen.names.size() % 2 == 0;
    }
    chosen.colour = hasRgb(layer) || hasLuminance(layer);
    return chosen;
}

}  // namespace

std::string ExrChannels::key() const {
    if (!layer.empty()) return layer;
    const bool letters = std::ranges::all_of(names, [](const std::string& name) { return name.size() == 1; });
    std::string joined;
    for (const std::string& name : names) joined += letters || joined.empty() ? name : '+' + name;
    return joined;
}

std::vector<ExrChannels> groupExrChannels(const std::vector<std::string>& names) {
    std::map<std::string, Layer> layers;
    for (const std::string& name : names) {
        const std::size_t dot = name.rfind('.');
        const bool layered = dot != std::string::npos;
        layers[layered ? name.substr(0, dot) : ""].emplace(roleOf(layered ? name.substr(dot + 1) : name), name);
    }
    if (layers.empty()) return {};

    // Blender calls the finished picture Combined, and its passes sort before it.
    const auto rank = [](const auto& entry) {
        const auto& [name, layer] = entry;
        if (!hasRgb(layer) && !hasLuminance(layer)) return 2;
        return name.empty() || name.ends_with("Combined") ? 0 : 1;
    };
    const auto& [mainName, mainLayer] = *std::ranges::min_element(layers, {}, rank);
    std::vector<ExrChannels> pictures{channelsOf(mainName, mainLayer)};
    for (const auto& [name, layer] : layers) {
        // Channels with no prefix and no colour, such as Z and id, have nothing to do with each other.
        const ExrChannels picture = channelsOf(name, layer);
        if (name != mainName && (picture.colour || !name.empty())) pictures.push_back(picture);
    }

    std::set<std::string> taken;
    for (const ExrChannels& picture : pictures) taken.insert(picture.names.begin(), picture.names.end());
    for (const std::string& name : names) {
        if (!taken.contains(name)) pictures.push_back({.names = {name}});
    }
    return pictures;
}

}  // namespace cuscope::io
