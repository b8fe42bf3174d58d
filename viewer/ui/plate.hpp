#pragma once

#include "viewer/ui/placement.hpp"

namespace cuscope::ui {

/// A small box that sizes itself, for as long as this lives. `anchor` places it on the canvas: 0 to 1 on each axis.
class Plate {
public:
    Plate(const char* id, Placement placement, ImVec2 anchor,
          ImGuiWindowFlags flags = ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar);
    Plate(const Plate&) = delete;
    Plate& operator=(const Plate&) = delete;
    ~Plate();

    /// Later lines are as long as they need to be.
    void stopWrapping() const;
};

}  // namespace cuscope::ui
