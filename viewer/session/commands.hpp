#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/session/session.hpp"

namespace cuscope::viewer {

/// One row of the table behind the keys, the help overlay, --keys and the manual.
struct Command {
    std::string_view keys;  ///< As the user reads them.
    std::string_view action;

    /// As --keys takes them, with spaces between: lower case, and "ctrl+" before "shift+". The mouse has none.
    std::string_view chords;

    /// Takes the position in `chords` of the one that was pressed.
    void (*run)(Session&, int);
};

std::span<const Command> commandTable();

/// False if no command has the chord.
bool press(Session& session, std::string_view chord);

/// Splits the text of --keys into chords, in any case. Throws an InputError at one that no command has.
std::vector<std::string> parseKeys(std::string_view text);

}  // namespace cuscope::viewer
