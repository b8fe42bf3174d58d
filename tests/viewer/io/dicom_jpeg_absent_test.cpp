#include <cuscope/error.hpp>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

TEST_CASE("a build without GDCM says what to install") {
    const std::string file = cuscope::test::DicomFile({}).encapsulate("1.2.840.10008.1.2.4.70", {"frame"}).encode();
    CHECK_THROWS_AS(cuscope::io::readBytes(file), cuscope::MachineError);
    CHECK_THROWS_WITH(cuscope::io::readBytes(file), mentions("install GDCM"));
}
