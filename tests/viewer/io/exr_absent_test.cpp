#include <cuscope/error.hpp>

#include "tests/support/catch.hpp"
#include "viewer/io/read_file.hpp"

TEST_CASE("a build without OpenEXR says what to install") {
    const std::string_view signature("\x76\x2f\x31\x01", 4);
    CHECK_THROWS_AS(cuscope::io::readBytes(signature), cuscope::MachineError);
    CHECK_THROWS_WITH(cuscope::io::readBytes(signature), mentions("install OpenEXR"));
}
