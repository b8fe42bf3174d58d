#include "viewer/ui/source_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/src/tone.hpp"

namespace cuscope::ui {
namespace {

using viewer::Source;
using viewer::SourceId;
using viewer::Text;
using viewer::TreeRow;

/// What stands at the right of a source's line: its state if that is unusual, and else its shape.
Text tagOf(const Session& session, const Source& source) {
    const SourceId inUse = session.referenceOf(session.current);
    if (source.id == (inUse != 0 ? inUse : session.reference)) return {"reference", warningColour};
    if (source.id == session.labels) return {"labels", accentColour};
    if (source.ranks && source.ranks->areSeveral() && !source.ended)
        return {fmt::format("{} ranks", source.ranks->sources.size()), dimColour};
    if (source.frozen) return {"frozen", warningColour};
    if (source.loading) return {"loading", dimColour};
    if (source.failure && !source.frame && source.origin == viewer::Origin::file) return {"failed", errorColour};
    std::string shape = source.shape.substr(0, source.shape.rfind(' '));
    std::erase(shape, ' ');
    return {source.ended ? "ended" : shape, dimColour};
}

bool holdsNan(const Session& session, const TreeRow& row) {
    const auto& sources = session.library.sources();
    return std::any_of(sources.find(row.first), sources.upper_bound(row.last), [&](const auto& entry) {
        const Source& source = entry.second;
        if (!source.ranks) return source.hasNan;
        const auto hasNan = [&](const auto& ofRank) { return sources.at(ofRank.second).hasNan; };
        return source.isListed() && std::ranges::any_of(source.ranks->sources, hasNan);
    });
}

/// The source whose line stands for the current one.
SourceId listedCurrent(const Session& session) {
    const Source* source = session.currentSource();
    return source != nullptr ? source->listedAs() : 0;
}

void drawArrow(ImDrawList& list, ImVec2 middle, bool folded) {
    const float r = em(0.25f);
    const auto corner = [&](float along, float across) {
        return folded ? ImVec2{middle.x + along * r, middle.y + across * r}
                      : ImVec2{middle.x - across * r, middle.y + along * r};
    };
    list.AddTriangleFilled(corner(-0.7f, -1), corner(0.9f, 0), corner(-0.7f, 1), dimColour);
}

void drawRow(const Session& session, const TreeRow& row, float height, Actions& actions) {
    const Source& source = session.library[row.first];
    const bool isGroup = !row.group.empty();
    const bool folded = isGroup && session.filter.empty() && session.folded.contains(row.group);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const bool clicked = ImGui::InvisibleButton("source", {width, height});
    if (!isGroup && (ImGui::IsItemClicked(ImGuiMouseButton_Right) || (clicked && ImGui::GetIO().KeyShift))) {
        actions.emplace_back("toggle-reference", source.id);
    } else if (!isGroup && clicked && ImGui::GetIO().KeyCtrl) {
        actions.emplace_back("toggle-chosen", source.id);
    } else if (clicked) {
        actions.push_back(isGroup ? Action("toggle-group", row.group) : Action("select-name", source.id));
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool current =
        (!isGroup || folded) && row.first <= listedCurrent(session) && listedCurrent(session) <= row.last;
    const bool isInPane = !isGroup && session.grouping != viewer::Grouping::single &&
                          std::ranges::count(session.panes, source.id, &viewer::Pane::source) > 0;
    if (current || isInPane || ImGui::IsItemHovered()) {
        list.AddRectFilled(corner, {corner.x + width, corner.y + height},
                           ImGui::GetColorU32(current ? ImGuiCol_Header : ImGuiCol_FrameBg), em(0.3f));
    }
    const auto put = [&](float x, const Text& words) {
        const ImU32 colour = current && words.colour == dimColour ? IM_COL32(180, 200, 228, 255) : words.colour;
        list.AddText({std::round(corner.x + x), std::round(corner.y + (height - em()) / 2)}, colour, words.words.data(),
                     words.words.data() + words.words.size());
    };

    // The keys 1 to 9 choose the first sources.
    const float left = em(1.2f + 0.7f * static_cast<float>(row.depth));
    for (std::size_t i = 0; i < 9 && !isGroup; ++i) {
        if (session.library.nth(i) == source.id) put(em(0.3f), {std::to_string(i + 1), dimColour});
    }
    if (isGroup) drawArrow(list, {corner.x + left - em(0.55f), corner.y + height / 2}, folded);

    float right = width - em(0.4f);
    const Text tag = isGroup ? Text{std::to_string(row.count), dimColour} : tagOf(session, source);
    const Text mark{(!isGroup || folded) && holdsNan(session, row) ? "NaN" : "", nanColour};
    for (const Text* words : {&mark, &tag}) {
        // The name matters more than the shape.
        const float room = right - widthOf(words->words) - left;
        if (words->words.empty() || (words->colour == dimColour && room < widthOf(row.label) + em(0.5f))) continue;
        put(right -= widthOf(words->words), *words);
        right -= em(0.5f);
    }
    put(left, {elided(row.label, right - left)});
}

}  // namespace

ImVec2 draggedBy(ImGuiMouseCursor cursor) {
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(cursor);
    return ImGui::IsItemActive() && !ImGui::IsItemActivated() ? ImGui::GetIO().MouseDelta : ImVec2{};
}

void SourceList::draw(const Session& session, Actions& actions) {
    const viewer::Library& library = session.library;
    const std::size_t count = library.sources().size();
    if (count > 9 || !session.filter.empty()) {
        std::array<char, 256> typed{};
        session.filter.copy(typed.data(), typed.size() - 1);
        ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
        const std::string hint = fmt::format("Filter {} sources", count);
        if (ImGui::InputTextWithHint("##filter", hint.c_str(), typed.data(), typed.size()))
            actions.emplace_back("filter", typed.data());
    } else {
        text(count == 0 ? "NO SOURCES" : "SOURCES", dimColour);
    }

    const std::vector<TreeRow>& rows = tree_.get({library.revision(), session.filter, session.folded}, [&] {
        return viewer::treeOf(library, session.filter, session.folded);
    });
    const float row = std::round(em(1.4f));
    const float window = ImGui::GetWindowHeight();
    const float usual = row * std::min(static_cast<float>(rows.size()), std::floor(0.3f * window / row));
    const float height = std::max(row, std::min(height_ ? em(*height_) : usual, window - em(10)));
    drawRows(session, rows, height, actions);

    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::InvisibleButton("lower edge", {width, em(0.5f)});
    if (const float moved = draggedBy(ImGuiMouseCursor_ResizeNS).y; moved != 0) height_ = (height + moved) / em();
    ImGui::GetWindowDrawList()->AddLine({corner.x, corner.y + em(0.3f)}, {corner.x + width, corner.y + em(0.3f)},
                                        ImGui::IsItemHovered() ? accentColour : viewer::ruleColour);
}

void SourceList::drawRows(const Session& session, const std::vector<TreeRow>& rows, float height, Actions& actions) {
    const float row = std::round(em(1.4f));
    ImGui::BeginChild("sources", {0, height});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()), row);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            drawRow(session, rows[i], row, actions);
            ImGui::PopID();
        }
    }

    // Follows the current source when that or the list's height changes, and otherwise leaves scrolling to the user.
    if (const std::pair now(listedCurrent(session), height); std::exchange(followed_, now) != now) {
        const auto after = std::ranges::upper_bound(rows, listedCurrent(session), {}, &TreeRow::first);
        const float top = row * static_cast<float>(std::max<std::ptrdiff_t>(after - rows.begin() - 1, 0));
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top + row - height, top));
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

}  // namespace cuscope::ui
