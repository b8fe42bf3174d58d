#include <string>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

/// Two points, laid out as the ASPRS specification has them. From format 6 on the version is 1.4, and else 1.2.
std::string lasFile(int format, int recordBytes, int colourAt, int white) {
    const int headerBytes = format < 6 ? 227 : 375;
    std::string file(headerBytes + 10, '\0');
    const auto put = [](std::string& into, int place, const std::string& value) {
        into.replace(place, value.size(), value);
    };
    put(file, 0, "LASF");
    put(file, 24, bytes({1, format < 6 ? 2 : 4}));
    put(file, 94, littleEndian(2, {headerBytes}) + littleEndian(4, {std::ssize(file)}));
    put(file, 104, bytes({format}) + littleEndian(2, {recordBytes}));
    put(file, format < 6 ? 107 : 247, littleEndian(4, {2}));
    put(file, 131, bytesOf<double>({0.25, 0.5, 2, 5000000, 100, -10}));
    for (const int sign : {1, -1}) {
        std::string record(recordBytes, '\x7f');
        put(record, 0, littleEndian(4, {sign, sign * 2L, sign * 3L}) + littleEndian(2, {40000 + sign}));
        if (colourAt > 0) put(record, colourAt, littleEndian(2, {white, white / 5, 0}));
        file += record;
    }
    return file;
}

}  // namespace

TEST_CASE("a LAS point is scaled and offset, and has its intensity and any colour") {
    const auto [format, recordBytes, colourAt] = GENERATE(table<int, int, int>(
        {{0, 20, 0}, {1, 33, 0}, {2, 26, 20}, {3, 34, 28}, {5, 63, 28}, {6, 30, 0}, {7, 36, 30}, {10, 67, 30}}));
    const int white = GENERATE(255, 65535);
    CAPTURE(format, white);
    const Part cloud = io::readBytes(lasFile(format, recordBytes, colourAt, white));
    CHECK(elementsOf(cloud) == Samples{5000000.25, 101, -4, 40001, 4999999.75, 99, -16, 39999});
    CHECK(coloursOf(cloud) == (colourAt > 0 ? Samples{255, 51, 0, 255, 51, 0} : Samples{}));
}

TEST_CASE("a LAS file whose colours are all 0 has none") { CHECK_FALSE(io::readBytes(lasFile(2, 26, 20, 0)).colours); }

TEST_CASE("a cut or damaged LAS file is refused") {
    requireRobustReading(lasFile(6, 30, 0, 0), "a.las");
    CHECK_THROWS_WITH(io::readBytes(lasFile(3, 26, 0, 0)), mentions("too few for a point of format 3"));
    CHECK_THROWS_WITH(io::readBytes(lasFile(11, 70, 0, 0)), mentions("point format 11"));
}

}  // namespace cuscope::test
