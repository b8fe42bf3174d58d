#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

constexpr std::array<std::string_view, 4> roles{"w", "h", "d", "c"};

/// What the axis is, and for an index axis where it stands and whether it is tiled.
void drawAxis(const viewer::Subject& subject, std::size_t axis, Actions& actions) {
    const viewer::Reading& reading = subject.reading;
    const std::string& name = reading.axes.names[axis];
    const std::int64_t length = subject.frame->tensor.shape[axis];
    const bool isIndex = reading.axes.isIndex(axis);

    std::vector<std::string_view> words{"across", "down", "deep", "channels",
                                        isIndex ? std::string_view(name) : "index"};
    if (name == "p") words.emplace_back("points");
    ImGui::SetNextItemWidth(em(6));
    if (const auto chosen = combo(name == "p" ? 5 : std::ranges::find(roles, name) - roles.begin(), words);
        chosen && *chosen < 5)
        actions.emplace_back("role", axis, *chosen < roles.size() ? roles[*chosen] : "");
    beside();
    if (!isIndex || length <= 1) return text(fmt::format(" {}", length), dimColour);

    const bool tiled = reading.isTiled(axis);
    const bool mayTile = subject.frame->kind() != Kind::points;
    const float button = mayTile ? em(2.6f) : 0;
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - button - (mayTile ? em(0.25f) : 0));
    // Moving a tiled axis picks one of its tiles.
    const std::string format = tiled ? fmt::format("all {}", length) : fmt::format("%lld of {}", length);
    if (const auto moved = slider(reading.position[axis], 0, length - 1, format.c_str())) {
        actions.emplace_back("index", name, *moved);
        if (tiled) actions.emplace_back("tile", name, false);
    }
    if (!mayTile) return;
    beside();
    if (toggleButton("Tile", tiled, button)) actions.emplace_back("tile", name, !tiled);
}

}  // namespace

void drawAxesSection(const Session& session, Actions& actions) {
    const viewer::Subject& subject = session.layer()->subject();
    for (std::size_t axis = 0; axis < subject.reading.axes.names.size(); ++axis) {
        ImGui::PushID(static_cast<int>(axis));
        drawAxis(subject, axis, actions);
        ImGui::PopID();
    }
}

}  // namespace cuscope::ui
