#include <fmt/format.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using namespace tags;
using Spacing = std::array<double, 3>;

void writeAll(const ScratchFolder& folder, const std::string& inner, const std::vector<DicomFile>& files) {
    std::filesystem::create_directories(folder / inner);
    for (std::size_t i = 0; i < files.size(); ++i) folder.write(fmt::format("{}/IM{}", inner, i), files[i].encode());
}

std::string seriesIn(const ScratchFolder& folder) {
    std::string found;
    for (const io::Series& series : io::findSeries(folder.path()))
        found += fmt::format("{}: {}; ", series.name, series.files.size());
    return found;
}

std::string seriesAmong(const std::vector<DicomFile>& files) {
    const ScratchFolder folder;
    writeAll(folder, ".", files);
    return seriesIn(folder);
}

Part readAsSeries(const std::vector<DicomFile>& files, const io::ReadOptions& options = {}) {
    const ScratchFolder folder;
    writeAll(folder, ".", files);
    const std::vector<io::Series> series = io::findSeries(folder.path());
    REQUIRE(series.size() == 1);
    return io::readSeries(series.front(), options);
}

DicomFile slice(double firstValue, double z) { return DicomFile(ramp(4, firstValue)).at(z); }

/// A slice at each height, with this value of an attribute.
std::vector<DicomFile> pass(std::uint32_t tag, int value, const Samples& heights, std::vector<DicomFile> before = {}) {
    for (const double z : heights) before.push_back(slice(value, z).set(tag, "IS", std::to_string(value)));
    return before;
}

}  // namespace

TEST_CASE("a series ascends along its normal, whatever its names and numbers, and each slice has its own scale") {
    // Sagittal slices: rows run to the back and columns to the feet, so the normal is -x.
    std::vector<DicomFile> files{DicomFile(ramp(4, 1004)), DicomFile(ramp(4, 16, 2)), DicomFile(ramp(4))};
    files[0].set(position, "DS", R"(7.5\2\3)").set(intercept, "DS", "-1000").set(instanceNumber, "IS", "1");
    files[1].set(position, "DS", R"(5\2\3)").set(slope, "DS", "5e-1").set(instanceNumber, "IS", "2");
    files[2].set(position, "DS", R"(10\2\3)").set(instanceNumber, "IS", "3");
    for (DicomFile& file : files) file.set(orientation, "DS", R"(0\1\0\0\0\-1)");

    const Part part = readAsSeries(files);
    CHECK((part.kind() == Kind::volume && part.tensor.type == Type::f32));
    CHECK(samplesOf(part.view()) == ramp(12));
    CHECK(part.spacing[2] == 2.5);
    checkOrientation(part, {0, 1, 0, 0, 0, -1, -1, 0, 0, 10, 2, 3});
}

TEST_CASE("slices with no position follow their instance numbers") {
    const Part part = readAsSeries(
        {DicomFile(ramp(4, 4)).set(instanceNumber, "IS", "10"), DicomFile(ramp(4)).set(instanceNumber, "IS", "9")});
    CHECK(samplesOf(part.view()) == ramp(8));
}

TEST_CASE("positions that repeat are a sequence") {
    const Part part = readAsSeries({slice(8, 0).set(instanceNumber, "IS", "3"), slice(4, 1), slice(0, 0),
                                    slice(12, 1).set(instanceNumber, "IS", "4")});
    CHECK(layoutOf(part) == "tdhw (2, 2, 2, 2)");
    CHECK(samplesOfItem(part, 0) == ramp(8));
    CHECK(samplesOfItem(part, 1) == ramp(8, 8));
}

TEST_CASE("a folder's files are sorted into series, and other files are passed over") {
    const ScratchFolder folder;
    CHECK(io::findSeries(folder.path()).empty());
    CHECK(io::findSeries(folder / "missing").empty());
    const auto member = [](double z) {
        return slice(0, z).set(seriesNumber, "IS", "10").set(description, "LO", "Head");
    };
    folder.write("1.2.3", member(0).encode());
    folder.write("b.DCM", member(1).encode());
    folder.write("localizer", member(0).set(orientation, "DS", R"(0\1\0\0\0\-1)").encode());
    folder.write("other", slice(0, 2).set(seriesUid, "UI", "1.2.4").set(seriesNumber, "IS", "9").encode());
    DicomFile report({});
    report.elements.erase(report.elements.find(samplesPerPixel), report.elements.end());
    folder.write("DICOMDIR", report.encode());
    folder.write("named.png", member(2).encode());
    folder.write("README", "some words");
    std::filesystem::create_directory(folder / "inner");

    CHECK(seriesIn(folder) == "9: 1; 10 Head: 2; 10 Head (2): 1; ");
}

TEST_CASE("a cut slice is named, not left out") {
    const ScratchFolder folder;
    const std::string file = slice(0, 1).encode();
    folder.write("a", slice(0, 0).encode());
    folder.write("b", file.substr(0, file.size() - GENERATE(1, 30)));
    CHECK_THROWS_WITH(io::readSeries(io::findSeries(folder.path()).back()), mentions("'b'") && mentions("truncated"));
}

TEST_CASE("a disc's series are found in its subfolders, also when they are spread over several") {
    const ScratchFolder folder;
    writeAll(folder, ".", pass(seriesNumber, 7, {0}));
    writeAll(folder, "DICOM/ST1/A", pass(seriesNumber, 2, {0, 1}));
    writeAll(folder, "DICOM/ST1/B", pass(seriesNumber, 2, {2, 3, 4}));
    writeAll(folder, "DICOM/ST1/backup", pass(seriesNumber, 2, {0, 1}));
    writeAll(folder, ".trash", pass(seriesNumber, 3, {0}));
    CHECK(seriesIn(folder) == "7: 1; 2: 5; 2 in DICOM/ST1/backup: 2; ");
    CHECK(io::readSeries(io::findSeries(folder.path())[1]).note.empty());

    writeAll(folder, "1/2/3/4/5/6/7/8/9", pass(seriesNumber, 4, {0}));
    REQUIRE(io::findSeries(folder.path()).size() == 3);
    CHECK_THAT(io::readSeries(io::findSeries(folder.path())[1]).note, mentions("too deep"));
}

TEST_CASE("a subfolder of other files is given up, unless one is named as DICOM") {
    const ScratchFolder folder;
    writeAll(folder, "inner", {slice(0, 0)});
    for (int i = 0; i < 32; ++i) folder.write(fmt::format("inner/{}", i), "some words");
    CHECK(seriesIn(folder).empty());
    folder.write("inner/last.dcm", slice(0, 1).encode());
    CHECK(seriesIn(folder) == "series: 2; ");
}

TEST_CASE("a slice that was copied is left out, but not one that only has the same UID") {
    const auto named = [](double value, double z) { return slice(value, z).set(instanceUid, "UI", "1.2.9"); };
    DicomFile recoded = DicomFile(ramp(4, 4), DicomFile::Syntax::implicitLittle).at(1).set(instanceUid, "UI", "1.2.9");
    const Part part = readAsSeries({named(0, 0), named(4, 1), named(8, 2), recoded});
    CHECK(elementsOf(part) == ramp(12));
    CHECK_THAT(part.note, mentions("copy"));

    CHECK(elementsOf(readAsSeries({named(0, 0), named(4, 1), named(8, 0), named(12, 1)})) == ramp(16));
    CHECK_THROWS_WITH(readAsSeries({named(0, 0), named(4, 0), named(8, 1)}),
                      mentions("repeat unevenly") && mentions("--as image"));
}

TEST_CASE("frames at one position are told apart by echo, type or time, whatever their instance numbers") {
    const auto [tag, first, second] =
        GENERATE(table<std::uint32_t, std::string, std::string>({{echoNumber, "1", "2"},
                                                                 {0x00180081, "9", "10"},
                                                                 {imageType, "M", "I"},
                                                                 {temporalPosition, "1", "2"},
                                                                 {acquisitionNumber, "1", "2"}}));
    std::vector<DicomFile> files{slice(0, 0), slice(8, 0), slice(12, 1), slice(4, 1)};
    for (int i = 0; i < 4; ++i) {
        files[i].set(instanceNumber, "IS", std::to_string(i)).set(tag, "LO", i % 3 == 0 ? first : second);
    }
    CHECK(elementsOf(readAsSeries(files)) == ramp(16));
}

TEST_CASE("acquisitions of one region at different positions are series of their own") {
    const std::uint32_t number = acquisitionNumber;
    CHECK(seriesAmong(pass(number, 2, {0.7, 2.7}, pass(number, 1, {0, 2, 4}))) ==
          "series acquisition 1: 3; series acquisition 2: 2; ");
    CHECK(seriesAmong(pass(number, 3, {0, 2}, pass(number, 2, {0, 2, 4}, pass(number, 1, {0, 2, 4})))) ==
          "series acquisition 1: 6; series acquisition 3: 2; ");
    CHECK(seriesAmong(pass(echoNumber, 2, {1, 3}, pass(echoNumber, 1, {0, 2}))) ==
          "series echo 1: 2; series echo 2: 2; ");

    // Interleaved passes, and slabs of different thicknesses, are one volume.
    CHECK(seriesAmong(pass(number, 2, {1, 3}, pass(number, 1, {0, 2}))) == "series: 4; ");
    CHECK(seriesAmong(pass(number, 2, {7, 12}, pass(number, 1, {0, 2}))) == "series: 4; ");
}

TEST_CASE("slices at uneven gaps stay as stored, and are interpolated in a straightened copy") {
    const std::vector<DicomFile> uneven{slice(80, 8), slice(0, 0), slice(20, 2)};
    const Part part = readAsSeries(uneven);
    CHECK(elementsOf(part) == Samples{0, 1, 2, 3, 20, 21, 22, 23, 80, 81, 82, 83});
    CHECK_THAT(part.note, mentions("uneven, from 2 to 6 mm") && mentions("as stored"));

    REQUIRE(part.straightened);
    const Part even = part.straightened();
    CHECK(elementsOf(even) == Samples{0, 1, 2, 3, 20, 21, 22, 23, 40, 41, 42, 43, 60, 61, 62, 63, 80, 81, 82, 83});
    CHECK((even.spacing == Spacing{1, 1, 2} && !even.straightened));
    CHECK_THAT(even.note, mentions("uneven") && mentions("resampled"));

    CHECK(elementsOf(readAsSeries(uneven, {.asLabels = true}).straightened())[8] == 20);
    CHECK_THAT(readAsSeries(uneven, {.sizeLimit = 39}).note, mentions("too large"));
    CHECK(samplesOfItem(readAsSeries(uneven, {.kind = Kind::image}), 2) == ramp(4, 80));

    const Part rounded = readAsSeries({slice(0, 0), slice(0, 0.63), slice(0, 1.25)});
    CHECK((rounded.spacing[2] == 0.625 && !rounded.straightened && rounded.note.empty()));
}

TEST_CASE("a tilted series says where its voxels lie, and so does its straightened copy") {
    // The table moves 5 mm along z, which is 4 mm along the normal and 1.5 rows up. A voxel's value is 1000 + 10 z.
    std::vector<DicomFile> files;
    for (const double table : {0, 5, 10}) {
        Samples values;
        for (int row = 0; row < 4; ++row) values.insert(values.end(), 2, 1000 + 10 * table - 12 * row);
        files.push_back(DicomFile(values).at(table).setWord(rows, 4).set(pixelSpacing, "DS", R"(2\1)"));
        files.back().set(orientation, "DS", R"(1\0\0\0\0.8\-0.6)");
    }
    const Part part = readAsSeries(files);
    checkOrientation(part, {1, 0, 0, 0, 0.8, -0.6, 0, 0, 1, 0, 0, 0});
    CHECK(part.spacing == Spacing{1, 2, 5});
    CHECK_THAT(part.note, mentions("tilt of 36.9 degrees"));

    REQUIRE(part.straightened);
    const Part square = part.straightened();
    REQUIRE(layoutOf(square) == "dhw (3, 7, 2)");
    checkOrientation(square, {1, 0, 0, 0, 0.8, -0.6, 0, 0.6, 0.8, 0, -4.8, 3.6});
    CHECK(square.spacing[2] == Approx(4));
    const Samples values = elementsOf(square);
    for (const auto& [k, row] : {std::pair(0, 3), {0, 6}, {1, 2}, {1, 4}, {2, 0}, {2, 3}}) {
        CHECK(values[(k * 7 + row) * 2] == std::round(1000 + 10 * (3.6 - 1.2 * row + 3.2 * k)));
    }
    CHECK(values.front() == 964);  // No slice reaches here, so it has the lowest value.
}

}  // namespace cuscope::test
