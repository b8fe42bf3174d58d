#include <fmt/format.h>

#include <algorithm>

#include "viewer/ui/interface.hpp"

namespace cuscope::ui {

void drawRankSection(const Session& session, Actions& actions) {
    const viewer::Source& source = *session.currentSource();
    std::vector<int> ranks;
    for (const auto& [rank, id] : source.ranks->sources) ranks.push_back(rank);
    const bool isAll = !source.rank;
    const std::int64_t place = isAll ? 0 : std::ranges::find(ranks, source.rank) - ranks.begin();

    ImGui::PushID("ranks");
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - em(8));
    const std::string format = isAll ? fmt::format("all {} ranks", ranks.size()) : fmt::format("rank {}", *source.rank);
    if (const auto moved = slider(place, 0, std::ssize(ranks) - 1, format.c_str()))
        actions.emplace_back("select-rank", ranks.at(*moved));
    beside();
    if (toggleButton("Tile", isAll, em(2.6f))) actions.emplace_back("toggle-all-ranks");
    beside();
    if (toggleButton("Compare", session.comparesRanks, shareOfRow(1))) actions.emplace_back("toggle-rank-comparison");
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("Compare each rank with the first");
    ImGui::PopID();
}

}  // namespace cuscope::ui
