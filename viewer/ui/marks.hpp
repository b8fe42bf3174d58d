#pragma once

#include "viewer/session/session.hpp"
#include "viewer/ui/placement.hpp"

// What the window and a figure both draw over the panes, in Dear ImGui's background list.
namespace cuscope::ui {

void drawLabel(const viewer::Overlay::Label& label, ImVec2 position);

/// The lines and the labels of a pane's overlay.
void drawMarks(const viewer::Pane& pane, Placement placement);

/// A line for each channel, with the least and the greatest value at its left.
void drawProfile(ImDrawList& list, const viewer::Profile& profile, const viewer::Frame& frame, ImVec2 corner,
                 ImVec2 size);

/// The name of a pane's source, with its step and what it is compared with.
std::string titleOf(const viewer::Session& session, const viewer::Pane& pane);

}  // namespace cuscope::ui
