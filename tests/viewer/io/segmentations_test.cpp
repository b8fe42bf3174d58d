#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using namespace tags;
using Names = std::map<std::int64_t, std::string>;
using Colours = std::map<std::int64_t, std::uint32_t>;

struct SegmentFrame {
    int segment;  ///< 0 in a label map.
    double z;
    std::array<int, 4> values;
};

/// Axial frames of 2x2 that are 2 mm thick.
DicomFile segmentation(const std::string& type, const std::vector<SegmentFrame>& all) {
    DicomFile file({});
    const int bits = type == "BINARY" ? 1 : 8;
    std::string pixels((all.size() * 4 * bits + 7) / 8, '\0');
    std::vector<std::string> groups;
    for (int bit = 0; const SegmentFrame& frame : all) {
        for (const int value : frame.values) {
            pixels[bit / 8] = static_cast<char>(pixels[bit / 8] | value << bit % 8);
            bit += bits;
        }
        const std::string place = file.element(position, "DS", fmt::format("5\\6\\{}", frame.z));
        const std::string segment = file.element(0x0062000b, "US", littleEndian(2, {frame.segment}));
        groups.push_back(file.sequence(planePosition, {place}, true) +
                         (frame.segment > 0 ? file.sequence(0x0062000a, {segment}, true) : ""));
    }
    const auto described = [&](int number, const std::string& label, const Samples& lab) {
        return file.element(0x00620004, "US", littleEndian(2, {number})) + file.element(0x00620005, "LO", label) +
               file.element(0x0062000d, "US", words(lab));
    };
    // The colours are highdicom's for (40, 90, 220) and (255, 0, 0).
    file.elements[0x00620002] = file.sequence(
        0x00620002, {described(1, "l\xe9sion", {27956, 40949, 14677}), described(2, "liver", {34886, 53484, 50172})},
        true);
    const std::string measures = file.element(thickness, "DS", "2") + file.element(pixelSpacing, "DS", R"(3\4)");
    file.elements[sharedGroups] =
        file.sequence(sharedGroups,
                      {file.sequence(planeOrientation, {file.element(orientation, "DS", R"(1\0\0\0\1\0)")}, true) +
                       file.sequence(pixelMeasures, {measures}, true)},
                      true);
    file.elements[perFrameGroups] = file.sequence(perFrameGroups, groups, true);
    file.set(0x00620001, "CS", type).set(frames, "IS", std::to_string(all.size()));
    return file.setWord(bitsAllocated, bits).set(pixelData, "OB", pixels);
}

Part labelsIn(const std::string& file) { return io::readBytes(file, {}, {.asLabels = true}); }

std::string layers(int count, const std::string& keys, const std::string& values) {
    return fmt::format(
        "NRRD0004\ntype: uchar\ndimension: 4\nsizes: {} 2 1 2\nkinds: list domain domain domain\nencoding: ascii\n"
        "space: left-posterior-superior\nspace directions: none (1,0,0) (0,2,0) (0,0,3)\nspace origin: (4,5,6)\n{}\n{}",
        count, keys, values);
}

}  // namespace

TEST_CASE("a DICOM segmentation's sparse frames are placed by position, with its names and colours") {
    const std::string file =
        segmentation("BINARY", {{2, 13, {1, 1, 1, 0}}, {1, 13, {0, 1, 0, 0}}, {2, 7, {0, 0, 0, 1}}}).encode();
    const Part part = io::readBytes(file, {}, {.asLabels = GENERATE(false, true)});
    CHECK(layoutOf(part) == "dhw (4, 2, 2)");
    CHECK(elementsOf(part) == Samples{0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 0});
    CHECK(part.spacing == std::array<double, 3>{4, 3, 2});
    checkOrientation(part, {1, 0, 0, 0, 1, 0, 0, 0, 1, 5, 6, 7});
    CHECK(part.labelNames == Names{{1, "l\xc3\xa9sion"}, {2, "liver"}});
    CHECK(part.labelColours == Colours{{1, 0xffdc5a28}, {2, 0xff0000ff}});
    CHECK_THAT(part.note, mentions("overlap"));
    CHECK(layoutOf(io::readBytes(file, {}, {.kind = Kind::image})) == "nhw (3, 2, 2)");
}

TEST_CASE("a damaged DICOM segmentation is survived") {
    const DicomFile file = segmentation("BINARY", {{2, 4, {1, 1, 1, 0}}, {2, 2, {1}}, {1, 0, {0, 1, 0, 0}}});
    requireRobustReading(file.encode(), "a.dcm");
}

TEST_CASE("segments on one slice keep its place and thickness, and are a picture each") {
    const std::string file = segmentation("BINARY", {{1, 9, {1, 0, 0, 0}}, {2, 9, {0, 0, 1, 1}}}).encode();
    const Part part = labelsIn(file);
    CHECK(elementsOf(part) == Samples{1, 0, 2, 2});
    CHECK((part.spacing[2] == 2 && part.note.empty()));
    checkOrientation(part, {1, 0, 0, 0, 1, 0, 0, 0, 1, 5, 6, 9});
    CHECK(samplesOfItem(io::readBytes(file), 1) == Samples{0, 0, 1, 1});
}

TEST_CASE("a fractional segment has the voxels that are at least half in it") {
    DicomFile file = segmentation("FRACTIONAL", {{2, 0, {49, 50, 100, 0}}}).setWord(0x0062000e, 100);
    CHECK(elementsOf(labelsIn(file.encode())) == Samples{0, 2, 2, 0});
    CHECK(elementsOf(io::readBytes(file.encode())) == Samples{49, 50, 100, 0});
}

TEST_CASE("a label map gives its ids, and not its palette") {
    DicomFile file = segmentation("LABELMAP", {{0, 4, {0, 1, 2, 2}}, {0, 0, {2, 0, 0, 0}}});
    const Part part = labelsIn(file.set(photometric, "CS", "PALETTE COLOR").encode());
    CHECK(elementsOf(part) == Samples{2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 2});
    CHECK(part.labelNames.at(2) == "liver");
}

TEST_CASE("frames that lie on no even grid are each found at their own height") {
    const Samples heights{0, 2, 4.7, 9.6};
    std::vector<SegmentFrame> all;
    for (const double z : heights) all.push_back({0, z, {static_cast<int>(all.size()) + 1}});
    const Part part = labelsIn(segmentation("LABELMAP", all).encode());
    const auto idAt = [&](double z) { return elementsOf(part).at(4 * std::lround(z / part.spacing[2])); };
    for (int i = 0; i < 4; ++i) CHECK(idAt(heights[i]) == i + 1);
    CHECK(idAt(7.2) == 0);
    CHECK_THAT(part.note, mentions("resampled"));

    all[1].z = 0;
    CHECK_THROWS_WITH(labelsIn(segmentation("LABELMAP", all).encode()), mentions("several frames at one position"));
}

TEST_CASE("3D Slicer's layers are merged into ids that keep its segments apart") {
    const std::string file = layers(2,
                                    "Segment0_Name:=tumour\nSegment0_Layer:=0\nSegment0_LabelValue:=1\n"
                                    "Segment1_Name:=liver\nSegment1_Layer:=1\nSegment1_LabelValue:=1\n"
                                    "Segment1_Color:=1 0.2 0\n"
                                    "Segment2_Name:=rib\nSegment2_Layer:=0\nSegment2_LabelValue:=2\n",
                                    "1 1  0 1  2 0  0 0");
    const Part part = labelsIn(file);
    CHECK(layoutOf(part) == "dhw (2, 1, 2)");
    CHECK(elementsOf(part) == Samples{1, 3, 2, 0});
    CHECK(part.labelNames == Names{{1, "tumour"}, {2, "rib"}, {3, "liver"}});
    CHECK(part.labelColours == Colours{{3, 0xff0033ff}});
    CHECK(part.spacing == std::array<double, 3>{1, 2, 3});
    checkOrientation(part, {1, 0, 0, 0, 1, 0, 0, 0, 1, 4, 5, 6});
    CHECK(layoutOf(io::readBytes(file)) == "dhwc (2, 1, 2, 2)");
}

TEST_CASE("an older 3D Slicer file has a layer for each segment") {
    std::string keys;
    for (int i = 0; i < 5; ++i) keys += fmt::format("Segment{0}_Name:=part {0}\n", i);
    const Part part = labelsIn(layers(5, keys, "0 0 0 0 1  255 0 0 0 0  0 0 0 0 0  0 0 1 0 0"));
    CHECK(elementsOf(part) == Samples{5, 1, 0, 3});
    CHECK(part.labelNames.at(5) == "part 4");
}

TEST_CASE("a mask that was stored with a slope gives whole ids, and a map of fractions does not") {
    // The ids 0 to 2 are stretched over 0 to 255, so 1 falls between two steps.
    const auto stretched = [](const Samples& stored) {
        return DicomFile(stored).set(slope, "DS", "0.007843137").encode();
    };
    const Part part = labelsIn(stretched({0, 127, 128, 255}));
    CHECK((elementsOf(part) == Samples{0, 1, 1, 2} && part.tensor.type == Type::u16));
    CHECK(elementsOf(io::readBytes(stretched({0, 127, 128, 255})))[1] == Approx(0.996078));
    CHECK(elementsOf(labelsIn(stretched({0, 40, 128, 255})))[1] == Approx(0.313725));
}

}  // namespace cuscope::test
