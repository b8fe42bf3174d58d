#pragma once

#include <cuscope/viewer.hpp>

#include "viewer/session/session.hpp"

namespace cuscope::python {

struct ColourBar {
    Snapshot colours;                 ///< One row.
    std::array<std::string, 2> ends;  ///< The values at its left and its right.
};

/// A snapshot with what a notebook prints under it.
struct Figure {
    Snapshot pixels;
    std::string caption;
    std::optional<ColourBar> bar;  ///< None where colours do not stand for values.
};

/// Paints the session, whose source the caller gave as `tensor`.
Figure figureOf(viewer::Session& session, const Tensor& tensor);

}  // namespace cuscope::python
