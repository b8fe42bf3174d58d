#pragma once

#include <string>
#include <vector>

namespace cuscope::io {

/// Up to four channels of an OpenEXR part that make one picture.
struct ExrChannels {
    std::string layer;               ///< Empty for the channels that have no prefix.
    std::vector<std::string> names;  ///< In full, in the order shown.
    bool alpha = false;
    bool chroma = false;  ///< The colours are Y, RY and BY, and are shown as RGB.
    bool colour = false;  ///< They are RGB or luminance, and not data such as depth.

    /// The layer's name, or else its channels' names, as in "RGBA".
    std::string key() const;
};

/// Puts each channel in one picture: its layer's, or else one of its own. The first picture is that of the first layer
/// that has colour, or else of the first layer. The one with no name comes before all others.
std::vector<ExrChannels> groupExrChannels(const std::vector<std::string>& names);

}  // namespace cuscope::io
