#include "viewer/web/message.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>
#include <nlohmann/json.hpp>

namespace cuscope::web {
namespace {

using nlohmann::json;

template <class T>
T numberIn(const json& message, const char* key, double least, double most) {
    const double number = message.at(key);
    if (number >= least && number <= most) return static_cast<T>(number);
    throw InputError(fmt::format("{} is not from {} to {}", key, least, most));
}

ui::Event eventIn(const json& message, const std::string& type) {
    if (type == "key") return ui::Key{message.at("chord")};
    if (type == "typing") return ui::Typing{message.at("text")};
    if (type == "scroll") return ui::Scroll{numberIn<double>(message, "notches", -100, 100)};
    if (type == "leave") return ui::Leave{};
    if (type == "motion")
        return ui::Motion{{numberIn<double>(message, "x", -1e6, 1e6), numberIn<double>(message, "y", -1e6, 1e6)}};
    if (type == "click") {
        return ui::Click{numberIn<int>(message, "button", 0, 2), message.at("down"), message.value("control", false),
                         message.value("shift", false), message.value("alt", false)};
    }
    throw InputError("there is no message of this type");
}

}  // namespace

Message parseMessage(std::string_view text) try {
    if (text.size() > longestMessage) throw InputError(fmt::format("a message has at most {} bytes", longestMessage));
    const json message = json::parse(text);
    const std::string type = message.at("type");
    if (type == "drawn") return Drawn{numberIn<std::uint64_t>(message, "serial", 0, 0x1p53)};
    if (type == "lost") return Lost{message.at("atOnce")};
    if (type == "still") return Still{};
    if (type == "resize") {
        return Resize{{numberIn<std::int64_t>(message, "width", 0, longestSide),
                       numberIn<std::int64_t>(message, "height", 0, longestSide)},
                      numberIn<float>(message, "scale", 1, 4)};
    }
    const ui::Event event = eventIn(message, type);
    return Input{event, numberIn<std::uint64_t>(message, "number", 0, 0x1p53)};
} catch (const json::exception& error) {
    throw InputError(error.what());
}

}  // namespace cuscope::web
