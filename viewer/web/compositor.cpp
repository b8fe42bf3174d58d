#include "viewer/web/compositor.hpp"

#include <imgui.h>

#include <utility>

#include "viewer/ui/picture.hpp"
#include "viewer/ui/rasterizer.hpp"
#include "viewer/ui/theme.hpp"

namespace cuscope::web {

bool Compositor::drawPanes(const viewer::Session& session, std::int64_t left, float scale) try {
    composite.state.left = left;
    if (panes_ && panes_->size == session.canvas && paneVersions_ == session.paneVersions()) return false;
    marks_.reset();
    panes_ = std::make_shared<Bitmap>(ui::pictureOf(session, scale, spares_));
    paneVersions_ = session.paneVersions();
    return true;
} catch (...) {
    panes_ = std::make_shared<Bitmap>(session.canvas, ui::backdropColour);
    paneVersions_.clear();
    throw;
}

void Compositor::drawInterface(Extent screen) {
    // Marks, such as the values in texels, are part of the picture: they change with it, and pan with it.
    const ImDrawList* marks = ImGui::GetBackgroundDrawList();
    if (std::string fingerprint = ui::fingerprintOf(*marks); marks_ != fingerprint) {
        composite.picture = panes_;
        if (!marks->VtxBuffer.empty()) {
            const auto marked = std::make_shared<Bitmap>(*panes_);
            ui::rasterize(*marks, *marked, composite.state.left);
            composite.picture = marked;
        }
        marks_ = std::move(fingerprint);
    }

    const ImDrawData& data = *ImGui::GetDrawData();
    std::vector<const ImDrawList*> lists;
    for (int i = 0; i < data.CmdListsCount; ++i) {
        if (data.CmdLists[i] != marks) lists.push_back(data.CmdLists[i]);
    }
    composite.panel.draw(lists, screen);
    composite.state.size = screen;
}

Bitmap flattened(const Composite& composite) {
    Bitmap flat = composite.panel.bitmap();
    for (std::int64_t y = 0; y < flat.size.y; ++y) {
        Rgba8* row = flat.row(y) + composite.state.left;
        for (std::int64_t x = 0; x < composite.picture->size.x; ++x)
            row[x] = blend(row[x], composite.picture->row(y)[x]);
    }
    return flat;
}

}  // namespace cuscope::web
