#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using namespace tags;
using Syntax = DicomFile::Syntax;
using Spacing = std::array<double, 3>;

DicomFile colour(const std::string& name, const std::string& pixels) {
    return DicomFile({})
        .setWord(samplesPerPixel, 3)
        .setWord(bitsAllocated, 8)
        .setWord(rows, 1)
        .set(photometric, "CS", name)
        .set(pixelData, "OB", pixels);
}

Samples samplesIn(const DicomFile& file) { return samplesOf(io::readBytes(file.encode()).view()); }

DicomFile& withTable(DicomFile& file, std::uint32_t sequence, const Samples& descriptor, const Samples& entries) {
    const bool big = file.syntax == Syntax::explicitBig;
    const std::string item =
        file.element(0x00283002, "US", words(descriptor, big)) + file.element(0x00283006, "OW", words(entries, big));
    file.elements[sequence] = file.sequence(sequence, {item}, true);
    return file;
}

constexpr std::uint32_t modalityTable = 0x00283000;
constexpr std::uint32_t voiTable = 0x00283010;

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

TEST_CASE("an enhanced file's frames are placed and scaled by their functional groups") {
    DicomFile file({4, 5, 6, 7, 10, 11, 12, 13}, GENERATE(Syntax::implicitLittle, Syntax::explicitLittle));
    const bool definedLength = GENERATE(false, true);
    const auto group = [&](std::uint32_t sequence, std::uint32_t tag, const char* value) {
        return file.sequence(sequence, {file.element(tag, "DS", value)}, definedLength);
    };
    file.set(frames, "IS", "2");
    file.elements[sharedGroups] = file.sequence(
        sharedGroups,
        {group(planeOrientation, orientation, R"(1\0\0\0\1\0)") + group(pixelMeasures, pixelSpacing, R"(2\3)")},
        definedLength);
    file.elements[perFrameGroups] =
        file.sequence(perFrameGroups,
                      {group(planePosition, position, R"(0\0\5)"),
                       group(planePosition, position, R"(0\0\1)") + group(0x00289145, intercept, "-10")},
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

TEST_CASE("pixels that are not square take their shape from whichever attribute the file has") {
    DicomFile file(ramp(4));
    CHECK(io::readBytes(file.set(0x00280034, "IS", R"(3\2)").encode()).spacing == Spacing{1, 1.5, 1});
    file.set(pixelSpacing, "DS", R"(0\0)");
    CHECK(io::readBytes(file.set(0x30020011, "DS", R"(7\8)").encode()).spacing == Spacing{8, 7, 1});
    CHECK(io::readBytes(file.set(0x00182010, "DS", R"(5\6)").encode()).spacing == Spacing{6, 5, 1});
    CHECK(io::readBytes(file.set(0x00181164, "DS", R"(3\4)").encode()).spacing == Spacing{4, 3, 1});
    CHECK(io::readBytes(file.set(pixelSpacing, "DS", R"(1\2)").encode()).spacing == Spacing{2, 1, 1});
}

TEST_CASE("an ultrasound picture has the spacing of its region that is in centimetres") {
    DicomFile file(ramp(4), GENERATE(Syntax::implicitLittle, Syntax::explicitBig));
    const auto number = file.syntax == Syntax::explicitBig ? bigEndian : littleEndian;
    const auto region = [&](int unitsAcross, double across, double down) {
        return file.element(0x00186024, "US", number(2, {unitsAcross})) +
               file.element(0x00186026, "US", number(2, {3})) +
               file.element(0x0018602c, "FD", number(8, {std::bit_cast<std::int64_t>(across)})) +
               file.element(0x0018602e, "FD", number(8, {std::bit_cast<std::int64_t>(down)}));
    };
    const std::string mMode = region(4, 0.01, 0.5);
    file.elements[0x00186011] = file.sequence(0x00186011, {mMode, region(3, 0.025, 0.05)}, false);
    CHECK(io::readBytes(file.encode()).spacing == Spacing{0.25, 0.5, 1});
    CHECK(io::readBytes(file.encode()).note.empty());
    file.elements[0x00186011] = file.sequence(0x00186011, {region(3, 0.025, 0.05), region(3, 0.1, 0.1)}, true);
    CHECK_THAT(io::readBytes(file.encode()).note, mentions("different scales"));
}

TEST_CASE("a modality lookup table gives the values, and its ends those beyond it") {
    DicomFile file({-9, -1, 0, 9}, GENERATE(Syntax::implicitLittle, Syntax::explicitBig));
    file.setWord(isSigned, 1).set(slope, "DS", "2");
    CHECK(samplesIn(withTable(file, modalityTable, {4, -2, 16}, {7, 300, 60000, 5})) == Samples{7, 300, 60000, 5});
    requireRobustReading(file.encode(), "a.dcm");
    CHECK(samplesIn(withTable(file, modalityTable, {4, -2, 8}, {0x0201, 0x0403})) == Samples{1, 2, 3, 4});
    CHECK_THROWS_WITH(samplesIn(withTable(file, modalityTable, {4, 0, 16}, {1, 2})), mentions("modality lookup"));
}

TEST_CASE("a VOI lookup table gives the range and the greys, and leaves the values") {
    Samples entries(100, 0);
    for (int i = 0; i < 256; ++i) entries.push_back(std::ceil(i * i * 4095 / (255.0 * 255)));
    entries.resize(500, 4095);
    DicomFile file = DicomFile(ramp(4)).set(intercept, "DS", "-1000");
    file.set(windowCentre, "DS", "40").set(windowWidth, "DS", "400");

    const Part part = io::readBytes(withTable(file, voiTable, {500, -1000, GENERATE(12., 16.)}, entries).encode());
    CHECK(samplesOf(part.view()) == ramp(4, -1000));
    CHECK(part.range == Range{-900, -645});
    REQUIRE(std::ssize(part.lookupTable) == 256);
    CHECK((part.lookupTable[0] == 0xff000000 && part.lookupTable[128] == 0xff404040 &&
           part.lookupTable[255] == 0xffffffff));

    const Part negative = io::readBytes(file.set(photometric, "CS", "MONOCHROME1").encode());
    CHECK((negative.lookupTable.at(128) == 0xffbfbfbf && !negative.inverted));

    const Part damaged = io::readBytes(withTable(file, voiTable, {500, 0, 16}, {1, 2}).encode());
    CHECK((damaged.range == Range{-160, 240} && damaged.lookupTable.empty()));
    CHECK_THAT(damaged.note, mentions("VOI lookup table"));
}

TEST_CASE("run lengths of single bits hold eight to a byte, or one") {
    const auto withRuns = [](const std::string& runs) {
        const std::string frame = littleEndian(4, {1, 64}) + std::string(56, '\0') + runs;
        DicomFile file = DicomFile({}).setWord(bitsAllocated, 1).setWord(columns, 5).set(frames, "IS", "2");
        return file.encapsulate("1.2.840.10008.1.2.5", {frame, frame});
    };
    const Samples expected{1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1};
    CHECK(samplesIn(withRuns(bytes({1, 0b111, 0b10}))) == expected);
    CHECK(samplesIn(withRuns(bytes({0xfe, 1, 0xfb, 0, 0, 1}))) == expected);
    CHECK_THROWS_WITH(samplesIn(withRuns(bytes({0xfb, 0}))), mentions("runs end"));
}

}  // namespace cuscope::test
