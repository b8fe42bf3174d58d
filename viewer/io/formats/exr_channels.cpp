#include "viewer/io/formats/exr_channels.hpp"

#include <algorithm>
#include <initializer_list>
#include <map>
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
    return chosen;
}

}  // namespace

ExrChannels chooseExrChannels(const std::vector<std::string>& names) {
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
    const auto& [name, layer] = *std::ranges::min_element(layers, {}, rank);
    return channelsOf(name, layer);
}

}  // namespace cuscope::io
