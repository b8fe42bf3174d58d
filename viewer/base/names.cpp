#include "viewer/base/names.hpp"

#include <algorithm>
#include <cctype>

namespace cuscope::viewer {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// Takes the number at the front of `text`, and gives its digits without leading zeros.
std::string_view takeNumber(std::string_view& text) {
    const auto length = std::find_if_not(text.begin(), text.end(), isDigit) - text.begin();
    std::string_view digits = text.substr(0, length);
    text.remove_prefix(length);
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

int takeLetter(std::string_view& text) {
    const int letter = std::tolower(static_cast<unsigned char>(text.front()));
    text.remove_prefix(1);
    return letter;
}

}  // namespace

bool naturalLess(std::string_view a, std::string_view b) {
    const bool tieBreak = a < b;
    while (!a.empty() && !b.empty()) {
        if (isDigit(a.front()) && isDigit(b.front())) {
            const std::string_view m = takeNumber(a);
            const std::string_view n = takeNumber(b);
            if (m != n) return m.size() != n.size() ? m.size() < n.size() : m < n;
        } else if (const int p = takeLetter(a), q = takeLetter(b); p != q) {
            return p < q;
        }
    }
    return a.empty() == b.empty() ? tieBreak : a.empty();
}

bool matchesGlob(std::string_view pattern, std::string_view text) {
    // In UTF-8, a character's later bytes begin with the bits 10.
    const auto afterCharacter = [&](std::size_t at) {
        ++at;
        while (at < text.size() && (text[at] & 0xc0) == 0x80) ++at;
        return at;
    };
    std::size_t p = 0;
    std::size_t afterStar = std::string_view::npos;
    for (std::size_t t = 0, starEnd = 0; t < text.size();) {
        if (p < pattern.size() && pattern[p] == '*') {
            afterStar = ++p;
            starEnd = t;
        } else if (p < pattern.size() && pattern[p] == '?') {
            ++p, t = afterCharacter(t);
        } else if (p < pattern.size() && pattern[p] == text[t]) {
            ++p, ++t;
        } else if (afterStar != std::string_view::npos) {
            p = afterStar;  // The last star takes one more character.
            t = starEnd = afterCharacter(starEnd);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

}  // namespace cuscope::viewer
