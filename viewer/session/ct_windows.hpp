#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <string_view>

namespace cuscope::viewer {

/// A usual window for CT, in Hounsfield units.
struct CtWindow {
    std::string_view name;
    double width;
    double level;

    constexpr Range range() const { return {level - width / 2, level + width / 2}; }
};

constexpr std::array<CtWindow, 4> ctWindows{
    {{"soft tissue", 400, 40}, {"lung", 1500, -600}, {"bone", 1800, 400}, {"brain", 80, 40}}};

}  // namespace cuscope::viewer
