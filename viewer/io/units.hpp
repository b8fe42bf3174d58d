#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "viewer/io/header_text.hpp"

namespace cuscope::io {

/// 0 for what is no unit of length, such as "pixel".
inline double millimetresIn(std::string_view unit) {
    // The signs for the angstrom and for micro come in UTF-8, in Latin-1, and escaped for Java or XML. Micro may also
    // be a Greek mu.
    constexpr std::array<std::pair<double, std::string_view>, 7> units{{
        {1e-7, "angstrom angstroms \xc3\x85 \xe2\x84\xab \xc5 \\u00c5"},
        {1e-6, "nm nanometer nanometers nanometre nanometres"},
        {1e-3,
         "um micron microns micrometer micrometers micrometre micrometres "
         "\xc2\xb5m \xb5m \xce\xbcm \\u00b5m &#181;m"},
        {1, "mm millimeter millimeters millimetre millimetres"},
        {10, "cm centimeter centimeters centimetre centimetres"},
        {25.4, "in inch inches"},
        {1e3, "m meter meters metre metres"},
    }};
    const std::string lower = lowerCase(unit);
    for (const auto& [millimetres, spellings] : units) {
        if (std::ranges::count(split(spellings), lower) > 0) return millimetres;
    }
    return 0;
}

}  // namespace cuscope::io
