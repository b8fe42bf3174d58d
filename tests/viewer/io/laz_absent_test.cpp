#include <cuscope/error.hpp>

#include <string>

#include "tests/support/catch.hpp"
#include "viewer/io/read_file.hpp"

TEST_CASE("a build without LASzip says what to install") {
    std::string header = "LASF" + std::string(223, '\0');
    header[24] = 1;                    // The version.
    header[94] = header[96] = '\xe3';  // The points start where the header ends.
    header[104] = '\x80';              // Format 0, compressed.
    header[105] = 20;
    header[107] = 1;
    CHECK_THROWS_AS(cuscope::io::readBytes(header), cuscope::MachineError);
    CHECK_THROWS_WITH(cuscope::io::readBytes(header), mentions("install LASzip"));
}
