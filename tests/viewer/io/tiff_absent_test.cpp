#include <cuscope/error.hpp>

#include "tests/support/catch.hpp"
#include "viewer/io/read_file.hpp"

TEST_CASE("a build without libtiff says what to install") {
    const std::string_view signature("II*\0", 4);
    CHECK_THROWS_AS(cuscope::io::readBytes(signature), cuscope::MachineError);
    CHECK_THROWS_WITH(cuscope::io::readBytes(signature), mentions("install libtiff"));
}
