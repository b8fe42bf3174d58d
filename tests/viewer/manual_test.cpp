#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"
#include "viewer/src/commands.hpp"

namespace cuscope::test {
namespace {

std::string manual() { return contentsOf(CUSCOPE_DOCS "/usage.md"); }

TEST_CASE("the manual's keys are the command table") {
    std::string table = "| keys | action |\n|---|---|\n";
    for (const viewer::Command& command : viewer::commandTable())
        table += fmt::format("| {} | {} |\n", command.keys, command.action);
    CHECK_THAT(manual(), mentions(table + "\n"));
}

TEST_CASE("the manual has every flag") {
    const std::string help = runViewer({"--help"}).out;
    const std::string text = manual();
    int flags = 0;
    for (std::size_t at = 0; (at = help.find("\n  --", at + 1)) != std::string::npos; ++flags) {
        CHECK_THAT(text, mentions("`" + help.substr(at + 3, help.find_first_of(" \n", at + 3) - at - 3)));
    }
    CHECK(flags > 20);
}

}  // namespace
}  // namespace cuscope::test
