#pragma once

#include <string>
#include <vector>

namespace cuscope::io {

/// The up to four channels of an OpenEXR part that are shown.
struct ExrChannels {
    std::string layer;               ///< Empty for the channels that have no prefix.
    std::vector<std::string> names;  ///< In full, in the order shown.
    bool alpha = false;
    bool chroma = false;  ///< The colours are Y, RY and BY, and are shown as RGB.
};

/// Takes the first layer that has colour, or else the first. The one with no name comes before all others.
ExrChannels chooseExrChannels(const std::vector<std::string>& names);

}  // namespace cuscope::io
