#pragma once

#include <imgui.h>

#include "viewer/sources/content.hpp"
#include "viewer/ui/theme.hpp"

namespace cuscope::ui {

struct ChannelLook {
    const char* name;
    ImU32 colour;
};

inline ChannelLook lookOf(const viewer::Content& content, int channel) {
    constexpr ChannelLook looks[] = {{"R", IM_COL32(255, 130, 120, 255)},
                                     {"G", IM_COL32(120, 220, 130, 255)},
                                     {"B", IM_COL32(125, 175, 255, 255)},
                                     {"A", IM_COL32(190, 194, 200, 255)}};
    constexpr const char* axes[] = {"x", "y", "z", "i"};
    if (content.kind == Kind::points) return {axes[channel], looks[channel].colour};
    if (channel >= content.colourChannels()) return looks[3];
    return content.colourChannels() == 1 ? ChannelLook{"Y", textColour} : looks[channel];
}

}  // namespace cuscope::ui
