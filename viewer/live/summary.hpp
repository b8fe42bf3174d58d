#pragma once

#include <string>

#include "viewer/base/stamp.hpp"
#include "viewer/live/protocol.hpp"

namespace cuscope::live {

/// What one inspected call held, whether or not its frame reaches the viewer.
struct Summary {
    std::string name;  ///< As it is listed.
    viewer::Stamp stamp;
    Findings findings;
};

}  // namespace cuscope::live
