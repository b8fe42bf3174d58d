#pragma once

#include <algorithm>
#include <vector>

#include "viewer/layers/pane_state.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {

/// What a pane takes one source's axes for, where that is not what the source says.
struct Arrangement {
    Axes axes;
    std::vector<std::size_t> tiled;  ///< The one or two index axes that a grid lays out, in stored order.
};

/// What each axis of a frame means and where it stands: the state, brought within what the frame has.
struct Reading {
    Mode mode = Mode::slice;
    Axes axes;
    Index position;   ///< For each stored axis. Those in space hold the crosshair.
    AxisOrder plane;  ///< The axes in space that run across and down a slice, and the one that it cuts.
    std::optional<std::size_t> sliceAxis;  ///< A volume is cut across it, and a batch is a run along it.
    std::vector<std::size_t> tiled;        ///< Empty unless the mode is `grid`.
    std::vector<std::int64_t> channels;    ///< None for all, one, or those that are red, green and blue.

    /// The frame has the arrangement's axes. It is read at the element `start`, where nothing else has been chosen.
    static Reading of(const Frame& frame, const Arrangement& arrangement, const PaneState& state,
                      const std::optional<Index>& start = {});

    bool isTiled(std::size_t axis) const { return std::ranges::count(tiled, axis) > 0; }

    /// All of a tensor's w, h and d where the index axes stand, with the one chosen channel or else the first four.
    View viewOf(const Tensor& tensor) const;

    /// Moves an axis by some steps, as far as it goes or else round.
    void step(PaneState& state, std::size_t axis, std::int64_t length, std::int64_t steps, bool wrap) const;

    /// Makes every axis but the channels stand at an element.
    void moveTo(PaneState& state, const Index& element) const;

    friend bool operator==(const Reading&, const Reading&) = default;
};

/// The same axes with one of them made w, h, d or c, or with an empty role an index axis. An axis that had the role
/// takes the other's in exchange. Index axes get back the names that they have in `original`.
Axes withRole(const Axes& axes, std::size_t axis, std::string_view role, const Axes& original);

}  // namespace cuscope::viewer
