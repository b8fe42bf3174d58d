#pragma once

#include "viewer/ui/placement.hpp"
#include "viewer/ui/source_list.hpp"

namespace cuscope::ui {

/// The panel and the overlays, in the current Dear ImGui frame. It reads the session, and changes nothing in it.
class Interface {
public:
    /// In units of the desktop. The user can drag the panel's edge.
    float panelWidth() const { return panelWidth_; }

    /// `placement.left` is 0 if there is no panel.
    Actions draw(const Session& session, Placement placement, double frameSeconds);

private:
    void drawPanel(const Session& session, float width, double frameSeconds, Actions& actions);

    float panelWidth_ = 312;
    SourceList sources_;
};

/// What lies over the canvas: the panes' overlays, messages, and the list of keys.
void drawOverlays(const Session& session, Placement placement);

// The panel's sections. Each is drawn only for a layer with a frame, and only if it fits that frame.
void drawAxesSection(const Session& session, Actions& actions);
void drawComparisonSection(const Session& session, Actions& actions);
void drawHistorySection(const Session& session, Actions& actions);
void drawRankSection(const Session& session, Actions& actions);
void drawDisplaySection(const Session& session, Actions& actions);
void drawMeasureSection(const Session& session, Actions& actions);
void drawLegend(const std::vector<viewer::LegendRow>& rows);

/// The bars of a frame's histogram at the cursor, as wide as the panel.
void drawPlainHistogram(const viewer::Frame& frame);

/// The histogram with the two ends of the range as handles, and under it the colour that each value gets.
void drawHistogram(const Layer& layer, Actions& actions);

}  // namespace cuscope::ui
