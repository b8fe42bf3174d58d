#include <fmt/format.h>

#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"
#include "viewer/session/keys.hpp"

namespace cuscope::test {
namespace {

std::string manual() { return contentsOf(CUSCOPE_DOCS "/usage.md"); }

TEST_CASE("the manual's keys are those of the table") {
    std::string table = "| keys | action |\n|---|---|\n";
    for (const viewer::KeyRow& row : viewer::keyTable()) table += fmt::format("| {} | {} |\n", row.keys, row.meaning);
    CHECK_THAT(manual(), mentions(table + "\n"));
}

TEST_CASE("the manual has every flag") {
    const std::string help = runViewer({"--help"}).out;
    const std::string text = manual();
    int flags = 0;
    // Versions of CLI11 indent flags differently, but all less than the text that describes them.
    std::istringstream lines(help);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t at = line.find_first_not_of(' ');
        if (at > 10 || line.compare(at, 2, "--") != 0) continue;
        CHECK_THAT(text, mentions("`" + line.substr(at, line.find(' ', at) - at)));
        ++flags;
    }
    CHECK(flags > 20);
}

}  // namespace
}  // namespace cuscope::test
