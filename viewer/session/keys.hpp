#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "viewer/base/action.hpp"

namespace cuscope::viewer {

/// One row of the table behind the keys, the help overlay, --keys and the manual.
struct KeyRow {
    std::string_view keys;  ///< As the user reads them.
    std::string_view meaning;

    /// As --keys takes them, with spaces between: lower case, and "ctrl+" before "shift+". The mouse has none.
    std::string_view chords;

    /// Takes the position in `chords` of the one that was pressed.
    Action (*action)(int);
};

std::span<const KeyRow> keyTable();

std::optional<Action> actionFor(std::string_view chord);

/// The actions of a text such as --keys takes, in any case. Throws an InputError at a word that is no key.
std::vector<Action> parseKeys(std::string_view text);

}  // namespace cuscope::viewer
