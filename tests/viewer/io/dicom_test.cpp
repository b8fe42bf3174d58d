#include <array>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using Syntax = DicomFile::Syntax;

enum : std::uint32_t {
    description = 0x0008103e,
    frameTime = 0x00181063,
    seriesUid = 0x0020000e,
    seriesNumber = 0x00200011,
    instanceNumber = 0x00200013,
    position = 0x00200032,
    orientation = 0x00200037,
    samplesPerPixel = 0x00280002,
    photometric = 0x00280004,
    planar = 0x00280006,
    frames = 0x00280008,
    rows = 0x00280010,
    pixelSpacing = 0x00280030,
    bitsAllocated = 0x00280100,
    bitsStored = 0x00280101,
    isSigned = 0x00280103,
    windowCentre = 0x00281050,
    windowWidth = 0x00281051,
    intercept = 0x00281052,
    slope = 0x00281053,
    iconSequence = 0x00880200,
    pixelData = 0x7fe00010,
};

Part readAsSeries(const std::vector<DicomFile>& files, const io::ReadOptions& options = {}) {
    const ScratchFolder folder;
    for (std::size_t i = 0; i < files.size(); ++i) folder.write("IM" + std::to_string(i), files[i].encode());
    const std::vector<io::Series> series = io::findSeries(folder.path());
    REQUIRE(series.size() == 1);
    return io::readSeries(series.front(), options);
}

DicomFile slice(double firstValue, double z) { return DicomFile(ramp(4, firstValue)).at(z); }

DicomFile colour(const std::string& name, const std::string& pixels) {
    return DicomFile({})
        .setWord(samplesPerPixel, 3)
        .setWord(bitsAllocated, 8)
        .setWord(rows, 1)
        .set(photometric, "CS", name)
        .set(pixelData, "OB", pixels);
}

Samples samplesIn(const DicomFile& file) { return samplesOf(io::readBytes(file.encode()).view()); }

}  // namespace

TEST_CASE("a DICOM slice is an image in every plain transfer syntax") {
    const Samples values{1, 300, 40000, 65535};
    DicomFile file(values,
                   GENERATE(Syntax::implicitLittle, Syntax::explicitLittle, Syntax::explicitBig, Syntax::deflated));
    file.set(pixelSpacing, "DS", R"(0.5\ 2)");
    file.elements[iconSequence] =
        file.sequence(iconSequence, {file.element(rows, "US", "ab") + file.element(pixelData, "OW", "abcd")}, false);

    const Part part = io::readBytes(file.encode());
    CHECK((part.kind() == Kind::image && part.tensor.type == Type::u16));
    CHECK(samplesOf(part.view()) == values);
    CHECK(part.spacing == std::array<double, 3>{2, 0.5, 1});
    CHECK_FALSE((part.range || part.inverted || part.orientation));
    requireRobustReading(file.encode(), "a.dcm");
}

TEST_CASE("a DICOM preamble may be a TIFF header, or be missing") {
    const DicomFile file(ramp(4), GENERATE(Syntax::implicitLittle, Syntax::explicitLittle));
    CHECK(samplesOf(io::readBytes(file.encode().replace(0, 3, "II*")).view()) == ramp(4));
    CHECK(samplesOf(io::readBytes(file.dataSet()).view()) == ramp(4));
}

TEST_CASE("MONOCHROME1 and the window change the display, not the samples") {
    DicomFile file(ramp(4));
    file.set(photometric, "CS", "MONOCHROME1").set(windowCentre, "DS", R"(40\600)").set(windowWidth, "DS", R"(400\9)");
    const Part part = io::readBytes(file.encode());
    CHECK(part.inverted);
    CHECK(part.range == Range{-160, 240});
    CHECK(samplesOf(part.view()) == ramp(4));
}

TEST_CASE("only the stored bits of a DICOM sample count") {
    DicomFile file({0x0fff, 0x0800, 0xf7ff, 0x1001});
    CHECK(samplesIn(file.setWord(bitsStored, 12)) == Samples{4095, 2048, 2047, 1});
    CHECK(samplesIn(file.setWord(isSigned, 1)) == Samples{-1, -2048, 2047, 1});
    file.setWord(bitsAllocated, 1).set(frames, "IS", "2").set(pixelData, "OB", bytes({0b1100'0001, 0}));
    CHECK(samplesIn(file) == Samples{1, 0, 0, 0, 0, 0, 1, 1});
}

TEST_CASE("DICOM colour becomes interleaved RGB") {
    CHECK(samplesIn(colour("RGB", bytes({1, 4, 2, 5, 3, 6})).setWord(planar, 1)) == ramp(6, 1));
    CHECK(samplesIn(colour("YBR_FULL", bytes({76, 85, 255, 9, 128, 128}))) == Samples{254, 0, 0, 9, 9, 9});
    CHECK(samplesIn(colour("YBR_FULL_422", bytes({100, 50, 128, 138}))) == Samples{114, 93, 100, 64, 43, 50});

    DicomFile indexed({0, 5, 6, 9});
    indexed.set(photometric, "CS", "PALETTE COLOR").set(0x00281101, "US", words({2, 5, 16}));
    for (int c = 0; c < 3; ++c) indexed.set(0x00281201 + c, "OW", words({1. + c, 1000. + c}));
    CHECK(samplesIn(indexed) == Samples{1, 2, 3, 1, 2, 3, 1000, 1001, 1002, 1000, 1001, 1002});
    requireRobustReading(indexed.encode(), "a.dcm");
}

TEST_CASE("DICOM run lengths are decoded") {
    std::string frame = littleEndian(4, {2, 64, 66});
    frame.resize(64);
    frame += bytes({0xfd, 1, 0x80, 1, 5, 6, 0xff, 7});  // Four high bytes of 1; no run; 5 and 6; 7 twice.
    const DicomFile file = DicomFile({}).encapsulate("1.2.840.10008.1.2.5", {frame});
    CHECK(samplesIn(file) == Samples{261, 262, 263, 263});
    requireRobustReading(file.encode(), "a.dcm");
}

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

TEST_CASE("uneven gaps are refused, but rounded positions are not") {
    const std::vector<DicomFile> uneven{slice(8, 6), slice(0, 0), slice(4, 2)};
    CHECK_THROWS_WITH(readAsSeries(uneven), mentions("uneven, from 2 to 4 mm") && mentions("--as image"));
    CHECK(samplesOfItem(readAsSeries(uneven, {.kind = Kind::image}), 2) == ramp(4, 8));
    CHECK_THROWS_WITH(readAsSeries({slice(0, 0), slice(0, 0), slice(0, 1)}), mentions("repeat unevenly"));
    CHECK(readAsSeries({slice(0, 0), slice(0, 0.63), slice(0, 1.25)}).spacing[2] == 0.625);
}

TEST_CASE("positions that repeat are a sequence") {
    const Part part = readAsSeries({slice(8, 0).set(instanceNumber, "IS", "3"), slice(4, 1), slice(0, 0),
                                    slice(12, 1).set(instanceNumber, "IS", "4")});
    CHECK(layoutOf(part) == "tdhw (2, 2, 2, 2)");
    CHECK(samplesOfItem(part, 0) == ramp(8));
    CHECK(samplesOfItem(part, 1) == ramp(8, 8));
}

TEST_CASE("an enhanced file's frames are placed and scaled by their functional groups") {
    DicomFile file({4, 5, 6, 7, 10, 11, 12, 13}, GENERATE(Syntax::implicitLittle, Syntax::explicitLittle));
    const bool definedLength = GENERATE(false, true);
    const auto group = [&](std::uint32_t sequence, std::uint32_t tag, const char* value) {
        return file.sequence(sequence, {file.element(tag, "DS", value)}, definedLength);
    };
    file.set(frames, "IS", "2");
    file.elements[0x52009229] = file.sequence(
        0x52009229, {group(0x00209116, orientation, R"(1\0\0\0\1\0)") + group(0x00289110, pixelSpacing, R"(2\3)")},
        definedLength);
    file.elements[0x52009230] =
        file.sequence(0x52009230,
                      {group(0x00209113, position, R"(0\0\5)"),
                       group(0x00209113, position, R"(0\0\1)") + group(0x00289145, intercept, "-10")},
                      definedLength);

    const Part part = io::readBytes(file.encode());
    CHECK(samplesOf(part.view()) == ramp(8));
    CHECK(part.spacing == std::array<double, 3>{3, 2, 4});
    if (definedLength) requireRobustReading(file.encode(), "a.dcm");
}

TEST_CASE("frames are a volume, unless they are timed") {
    DicomFile file = DicomFile(ramp(8)).set(frames, "IS", "2");
    CHECK(io::readBytes(file.encode()).view().size == Extent{2, 2, 2});
    const Part film = io::readBytes(file.set(frameTime, "DS", "33").encode());
    CHECK(layoutOf(film) == "thw (2, 2, 2)");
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

    std::string found;
    for (const io::Series& series : io::findSeries(folder.path()))
        found += series.name + ": " + std::to_string(series.files.size()) + "; ";
    CHECK(found == "9: 1; 10 Head: 2; 10 Head (2): 1; ");
}

TEST_CASE("a cut slice is named, not left out") {
    const ScratchFolder folder;
    const std::string file = slice(0, 1).encode();
    folder.write("a", slice(0, 0).encode());
    folder.write("b", file.substr(0, file.size() - GENERATE(1, 30)));
    CHECK_THROWS_WITH(io::readSeries(io::findSeries(folder.path()).back()), mentions("'b'") && mentions("truncated"));
}

}  // namespace cuscope::test
