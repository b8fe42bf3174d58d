#include <cuscope/error.hpp>

#include "tests/support/catch.hpp"
#include "viewer/io/read_file.hpp"

TEST_CASE("a build without libwebp says what to install") {
    const std::string_view signature("RIFF\4\0\0\0WEBP", 12);
    CHECK_THROWS_AS(cuscope::io::readBytes(signature), cuscope::MachineError);
    CHECK_THROWS_WITH(cuscope::io::readBytes(signature), mentions("install libwebp"));
}
