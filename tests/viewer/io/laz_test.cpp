#include <sstream>
#include <string>

// It needs the streams before it.
#include <laszip/laszip_api.h>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

constexpr int points = 100;

/// Point i is (i, -i, i squared) in halves from (1000, 0, 0), in chunks. The header counts `claimed`.
std::string lazFile(int format, int recordBytes, int claimed = points, std::uint32_t pointsInChunk = 30) {
    laszip_POINTER writer = nullptr;
    laszip_header* header = nullptr;
    laszip_point* point = nullptr;
    laszip_create(&writer);
    laszip_get_header_pointer(writer, &header);
    header->version_minor = 4;
    header->offset_to_point_data = header->header_size = 375;
    header->point_data_format = static_cast<laszip_U8>(format);
    header->point_data_record_length = static_cast<laszip_U16>(recordBytes);
    header->extended_number_of_point_records = claimed;
    header->number_of_point_records = format < 6 ? claimed : 0;
    header->x_scale_factor = header->y_scale_factor = header->z_scale_factor = 0.5;
    header->x_offset = 1000;
    laszip_request_native_extension(writer, 1);
    laszip_set_chunk_size(writer, pointsInChunk);

    std::ostringstream file;
    REQUIRE(laszip_open_writer_stream(writer, file, 1, 0) == 0);
    laszip_get_point_pointer(writer, &point);
    for (int i = 0; i < points; ++i) {
        point->X = i;
        point->Y = -i;
        point->Z = i * i;
        point->intensity = point->rgb[1] = static_cast<laszip_U16>(257 * i);
        point->extended_point_type = format >= 6;
        laszip_write_point(writer);
    }
    laszip_close_writer(writer);
    laszip_destroy(writer);
    return file.str();
}

std::size_t startOfPoints(const std::string& file) { return io::unsignedOf(file.substr(96, 4)); }

}  // namespace

TEST_CASE("a LAZ file gives the points that were packed, point by point or in layers") {
    const std::string file = GENERATE(lazFile(3, 34), lazFile(7, 36));
    Samples values;
    Samples colours;
    for (int point = 0; point < points; ++point) {
        const double i = point;
        values.insert(values.end(), {1000 + i / 2, -i / 2, i * i / 2, 257 * i});
        colours.insert(colours.end(), {0, i, 0});
    }
    const Part cloud = io::readBytes(file);
    CHECK(elementsOf(cloud) == values);
    CHECK(coloursOf(cloud) == colours);
    CHECK_THROWS_WITH(io::readBytes(file, {}, {.sizeLimit = 3000}), mentions("--size-limit"));
    for (std::size_t length = 4; length + 20 < file.size(); length += 13) {
        CAPTURE(length);
        REQUIRE_THROWS_WITH(io::readBytes(file.substr(0, length)), mentions("truncated"));
    }
}

TEST_CASE("a LAZ file that does not hold what its header says is refused") {
    std::string file = lazFile(3, 34);
    // The compressor, the number of fields and the first one's version, in LASzip's record.
    const auto [place, value] = GENERATE(table<int, char>({{0, 3}, {32, 100}, {38, 0}}));
    file[375 + 54 + place] = value;
    CHECK_THROWS_WITH(io::readBytes(file), mentions("packed fields"));
    CHECK_THROWS_WITH(io::readBytes(lazFile(3, 34, points + 15)), mentions("damaged"));
}

TEST_CASE("a layer of a LAZ file that claims more bytes than the file has is refused") {
    std::string file = lazFile(7, 36);
    // The place of the table of chunks, one whole point and a count come before the size of the first layer.
    file[startOfPoints(file) + 8 + 36 + 4 + 3] = 0x10;
    CHECK_THROWS_WITH(io::readBytes(file), mentions("damaged"));
}

TEST_CASE("chunks that vary in size are read by their table, and refused without one") {
    const std::string file = GENERATE(lazFile(3, 34, points, UINT32_MAX), lazFile(7, 36, points, UINT32_MAX));
    const Samples expected = elementsOf(io::readBytes(lazFile(3, 34)));
    const std::size_t start = startOfPoints(file);
    const std::size_t table = io::unsignedOf(file.substr(start, 8));
    const auto with = [&](std::size_t place, const std::string& bytes) {
        return std::string(file).replace(place, bytes.size(), bytes);
    };
    CHECK(elementsOf(io::readBytes(file)) == expected);
    CHECK(elementsOf(io::readBytes(with(start, std::string(8, '\xff')) + file.substr(start, 8))) == expected);
    CHECK_THROWS_WITH(io::readBytes(with(start, std::string(8, '\0'))), mentions("no table"));
    CHECK_THROWS_WITH(io::readBytes(with(table, "\1")), mentions("table of chunks"));
    CHECK_THROWS_WITH(io::readBytes(with(table + 4, std::string(4, '\0'))), mentions("table of chunks"));
}

}  // namespace cuscope::test

// LASzip 3.4.3 loses 72 bytes for each file of point format 6 or above.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:liblaszip"; }
