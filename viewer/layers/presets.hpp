#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <string_view>

namespace cuscope::viewer {

/// A usual window for CT, in Hounsfield units.
struct Preset {
    std::string_view name;
    double width;
    double level;

    constexpr Range range() const { return {level - width / 2, level + width / 2}; }
};

constexpr std::array<Preset, 4> presets{
    {{"soft tissue", 400, 40}, {"lung", 1500, -600}, {"bone", 1800, 400}, {"brain", 80, 40}}};

}  // namespace cuscope::viewer
