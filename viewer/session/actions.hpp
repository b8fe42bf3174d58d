#pragma once

#include <span>

#include "viewer/session/session.hpp"

namespace cuscope::viewer {

/// One row of the tables behind `Session::act`.
struct ActionRow {
    /// An action is passed over while the current source's pane lacks what it needs.
    enum class Needs {
        nothing,
        layer,
        frame,  ///< A layer, and not the demo's.
        range   ///< That, with the range that is on screen, which for a radiograph takes casting it.
    };

    std::string_view name;
    Needs needs;
    void (*run)(Session&, PaneState&, const Action&);
};

/// Which sources are shown, and the user interface.
std::span<const ActionRow> sourceActions();

/// What a source is compared with, and how.
std::span<const ActionRow> comparisonActions();

/// Which step is shown.
std::span<const ActionRow> historyActions();

/// The axes, the mode and the camera.
std::span<const ActionRow> viewActions();

/// How values become colours.
std::span<const ActionRow> displayActions();

/// Panes, the layers over a picture, and measuring.
std::span<const ActionRow> layerActions();

/// Throws an InputError unless the action's number is within the limits.
double numberWithin(const Action& action, double least, double most, std::size_t i = 0);

}  // namespace cuscope::viewer
