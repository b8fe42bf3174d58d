#pragma once

#include "viewer/live/spare_buffers.hpp"
#include "viewer/session/session.hpp"
#include "viewer/web/browser.hpp"

namespace cuscope::web {

/// Draws a session and its interface into two bitmaps, with no GL. It draws again only what has changed.
class Compositor {
public:
    /// True if a kernel had to run. If this throws, the picture is the backdrop.
    bool drawPanes(const viewer::Session& session, std::int64_t left, float scale);

    /// Takes the draw lists that the current context of Dear ImGui has just made.
    void drawInterface(Extent screen);

    Composite composite;

private:
    live::SpareBuffers spares_;
    std::shared_ptr<const Bitmap> panes_;
    std::vector<std::uint64_t> paneVersions_;
    std::optional<std::string> marks_;  ///< The fingerprint of those in the picture.
};

/// Both layers in one.
Bitmap flattened(const Composite& composite);

}  // namespace cuscope::web
