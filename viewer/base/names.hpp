#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cuscope::viewer {

/// Arguments, dropped paths and names are UTF-8 on every platform.
inline std::filesystem::path pathFrom(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

inline std::string textOf(const std::filesystem::path& path) {
    const std::u8string utf8 = path.u8string();
    return {utf8.begin(), utf8.end()};
}

/// Orders "frame9" before "frame10", and ignores the case of ASCII letters.
bool naturalLess(std::string_view a, std::string_view b);

/// In the pattern, `*` stands for any text and `?` for any one character.
bool matchesGlob(std::string_view pattern, std::string_view text);

}  // namespace cuscope::viewer
