#pragma once

#include <tuple>

#include "viewer/session/source_tree.hpp"
#include "viewer/ui/widgets.hpp"

namespace cuscope::ui {

/// The sources as a tree, under a filter. A click chooses one, and a right click or Shift and a click the reference.
class SourceList {
public:
    void draw(const Session& session, Actions& actions);

private:
    void drawRows(const Session& session, const std::vector<viewer::TreeRow>& rows, float height, Actions& actions);

    viewer::Memo<std::tuple<std::uint64_t, std::string, std::set<std::string>>, std::vector<viewer::TreeRow>> tree_;
    std::optional<float> height_;  ///< In ems, once the user has dragged its lower edge.
    std::pair<viewer::SourceId, float> followed_;
};

/// A thin handle that has just been made, as the distance that it was dragged in this frame.
ImVec2 draggedBy(ImGuiMouseCursor cursor);

}  // namespace cuscope::ui
