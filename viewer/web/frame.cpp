#include "viewer/web/frame.hpp"

#include <nlohmann/json.hpp>

#include <array>

namespace cuscope::web {
namespace {

using nlohmann::json;

json jsonOf(Rect region) { return {region.x, region.y, region.width, region.height}; }

json jsonOf(const ScreenState& screen) {
    constexpr std::array cssCursors{"default", "text", "ew-resize", "ns-resize"};
    json movable = json::array();
    for (const Rect pane : screen.movable) movable.push_back(jsonOf(pane));
    return {{"width", screen.size.x},   {"height", screen.size.y},
            {"left", screen.left},      {"movable", movable},
            {"title", screen.title},    {"cursor", cssCursors.at(static_cast<std::size_t>(screen.pointer))},
            {"typing", screen.isTyping}};
}

}  // namespace

std::string bytesOf(const Frame& frame) {
    std::string images;
    const auto add = [&](const std::string& image) {
        const std::size_t start = images.size();
        images += image;
        return json{start, images.size()};
    };

    json header{{"serial", frame.serial}, {"input", frame.input}, {"whole", frame.isWhole}, {"exact", frame.isExact}};
    json& patches = header["patches"] = json::array();
    for (const Patch& patch : frame.patches) {
        patches.push_back({{"layer", patch.layer == Patch::Layer::picture ? "picture" : "panel"},
                           {"region", jsonOf(patch.region)},
                           {"bytes", add(patch.image)}});
    }
    if (frame.screen) header["screen"] = jsonOf(*frame.screen);
    if (frame.download) header["download"] = {{"name", frame.download->name}, {"bytes", add(frame.download->bytes)}};
    if (frame.copied) header["copied"] = *frame.copied;
    if (frame.still) header["still"] = add(*frame.still);
    if (frame.error) header["error"] = *frame.error;

    // A file's name need not be UTF-8.
    const std::string text = header.dump(-1, ' ', false, json::error_handler_t::replace);
    const auto length = static_cast<std::uint32_t>(text.size());
    return std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + images;
}

}  // namespace cuscope::web
