#include <array>
#include <string>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using Spacing = std::array<double, 3>;

Samples values() { return ramp(12, -300, 77); }

/// The header of a 3x2x2 volume of `values`. Later fields overrule earlier ones.
std::string nrrd(const std::string& fields) {
    return "NRRD0005\ntype: short\ndimension: 3\nsizes: 3 2 2\nendian: little\nencoding: raw\n" + fields + "\n";
}

std::string meta(const std::string& fields, const std::string& place = "LOCAL") {
    return "NDims = 3\nDimSize = 3 2 2\nElementType = MET_SHORT\n" + fields + "ElementDataFile = " + place + "\n";
}

std::string withCrLf(const std::string& text) {
    std::string changed;
    for (const char c : text) changed += c == '\n' ? "\r\n" : std::string(1, c);
    return changed;
}

}  // namespace

TEST_CASE("NRRD and MetaImage give the same volume in every binary encoding") {
    const std::string data = words(values());
    const auto [file, name] = GENERATE_COPY(table<std::string, std::string>({
        {nrrd("") + data, "a.nrrd"},
        {nrrd("endian: big\n") + words(values(), true), "a.nrrd"},
        {nrrd("encoding: gzip\n") + gzip(data), "a.nrrd"},
        {nrrd("encoding: gz\n") + gzip(data.substr(0, 7)) + gzip(data.substr(7)), "a.nrrd"},
        {nrrd("encoding: bzip2\n") + bzip2(data.substr(0, 7)) + bzip2(data.substr(7)), "a.nrrd"},
        {nrrd("encoding: gzip\nlineskip: 2\nbyte skip: 3\n") + "one\ntwo\n" + gzip("abc" + data), "a.nrrd"},
        {meta("") + data, "a.mha"},
        {meta("ElementByteOrderMSB = True\n") + words(values(), true), "a.mha"},
        {meta("CompressedData = True\n") + zlib(data), "a.mha"},
    }));
    const Part part = io::readBytes(file);
    CHECK(part.kind() == Kind::volume);
    CHECK(part.tensor.type == Type::i16);
    CHECK(part.view().size == Extent{3, 2, 2});
    CHECK(samplesOf(part.view()) == values());
    CHECK_FALSE((part.range || part.orientation));
    requireRobustReading(file, name);
}

TEST_CASE("samples may be the last bytes of whatever follows the header") {
    const std::string data = "padding" + words(values());
    const std::string file = GENERATE_COPY(nrrd("byte skip: -1\n") + data, meta("HeaderSize = -1\n") + data,
                                           nrrd("byte skip: -1\nencoding: gzip\n") + gzip(data));
    CHECK(samplesOf(io::readBytes(file).view()) == values());
}

TEST_CASE("samples may be text") {
    const std::string header = nrrd("dimension: 1\nsizes: 3\nencoding: ASCII\n");
    CHECK(samplesOf(io::readBytes(header + "-1,\r\n+2\t3.0").view()) == Samples{-1, 2, 3});
    CHECK_THROWS_WITH(io::readBytes(header + "1 2   "), mentions("truncated"));
    CHECK_THROWS_WITH(io::readBytes(header + "1 2 32768"), mentions("'32768'"));
    CHECK(samplesOf(io::readBytes(nrrd("sizes: 2 1 1\nencoding: hex\n") + "0a01\nFFff").view()) == Samples{266, -1});
    const std::string floats = meta("DimSize = 2 1 1\nElementType = MET_FLOAT\nBinaryData = False\n") + "0.5 -1e3";
    CHECK(samplesOf(io::readBytes(floats).view()) == Samples{0.5, -1000});
}

TEST_CASE("a text header may have CRLF, a byte order mark and comments") {
    const std::string header = GENERATE(nrrd("# sizes: 1\nnote:=a: b\n"), "# DimSize = 1\n\n" + meta("# NDims = 1\n"));
    const std::string file = "\xef\xbb\xbf" + withCrLf(header) + words(values());
    CHECK(samplesOf(io::readBytes(file, "a.mha").view()) == values());
}

TEST_CASE("data files are found beside the header, by name, list or pattern") {
    const ScratchFolder folder;
    const std::string data = words(values());
    folder.write("all of it.raw", data);
    folder.write("s08.raw", data.substr(0, 12));
    folder.write("s10.raw", data.substr(12));
    const std::string header = GENERATE(nrrd("data file: ./all of it.raw"), nrrd("datafile: s%02d.raw 8 10 2\n"),
                                        nrrd("data file: LIST\ns08.raw\ns10.raw"), meta("", ".\\all of it.raw"),
                                        meta("", "s%02d.raw 8 10 2"), meta("", "LIST 2D\ns08.raw\ns10.raw"));
    CHECK(samplesOf(io::readFile(folder.write("header", header)).view()) == values());
    CHECK(samplesOf(io::readFile(folder.write("header", withCrLf(header))).view()) == values());
    CHECK(samplesOf(io::readFile(folder.write("header", header.substr(0, header.size() - 1))).view()) == values());
}

TEST_CASE("a missing or short data file is named") {
    const ScratchFolder folder;
    const auto path = folder.write("header", GENERATE(nrrd("data file: a.raw"), meta("", "a.raw")));
    CHECK_THROWS_WITH(io::readFile(path), mentions("'a.raw'") && mentions("no such file"));
    folder.write("a.raw", "short");
    CHECK_THROWS_WITH(io::readFile(path), mentions("'a.raw'") && mentions("24 bytes, and 5 follow"));
}

TEST_CASE("a claim beyond the file is refused") {
    CHECK_THROWS_WITH(io::readBytes(nrrd("sizes: 1000 1000 1000\nencoding: gzip\n") + gzip("a")),
                      mentions("calls for"));
    CHECK_THROWS_WITH(io::readBytes(meta("DimSize = 4294967296 4294967296 4294967296\n") + "a"), mentions("limit"));
}

TEST_CASE("a wrong checksum is noticed") {
    std::string packed = gzip(words(values()));
    packed[packed.size() - 8] ^= 1;
    CHECK_THROWS_WITH(io::readBytes(nrrd("encoding: gzip\n") + packed), mentions("damaged"));
}

TEST_CASE("directions and origins are taken to LPS millimetres") {
    const std::string data = words(values());
    const std::string placed = "space directions: (0,2,0) ( -3, 0, 4 ) (0,0,0.5)\nspace origin: (1,2,3)\n";
    const Part ras = io::readBytes(nrrd("space: RAS\nspace units: \"cm\" \"cm\" \"cm\"\n" + placed) + data);
    CHECK(ras.spacing == Spacing{20, 50, 5});
    checkOrientation(ras, {0, -1, 0, 0.6, 0, 0.8, 0, 0, 1, -10, -20, 30});
    const std::string units = "space: RAS\nspace units: \"in\" \"Metre\" \"furlong\"\n";
    CHECK(io::readBytes(nrrd(units + "space directions: (2,0,0) (0,2,0) (0,0,2)\n") + data).spacing ==
          Spacing{50.8, 2000, 2});
    CHECK_FALSE(io::readBytes(nrrd("space: scanner-xyz\n" + placed) + data).orientation);
    CHECK(io::readBytes(nrrd("spacings: -2 0 nan\n") + data).spacing == Spacing{2, 1, 1});

    const std::string matrix = "TransformMatrix = 0 1 0 0 0 -1 1 0 0\nOffset = 4 5 6\nElementSpacing = 1 2 3\n";
    const Part itk = io::readBytes(meta(matrix) + data);
    CHECK(itk.spacing == Spacing{1, 2, 3});
    checkOrientation(itk, {0, 1, 0, 0, 0, -1, 1, 0, 0, 4, 5, 6});
    CHECK_FALSE(io::readBytes(meta(matrix + "AnatomicalOrientation = ???\n") + data).orientation);
}

TEST_CASE("a short axis that is not in space is channels") {
    const std::string data = words(ramp(12));
    const Part interleaved = io::readBytes(
        GENERATE(nrrd("kinds: RGB-color domain domain\n"), nrrd("space directions: none (1,0) (0,1)\n"),
                 nrrd("spacings: nan 1 1\n"), meta("NDims = 2\nDimSize = 2 2\nElementNumberOfChannels = 3\n")) +
        data);
    CHECK(interleaved.kind() == Kind::image);
    CHECK(interleaved.channels() == 3);
    CHECK(samplesOf(interleaved.view()) == ramp(12));

    const Part planar = io::readBytes(nrrd("kinds: domain domain list\n") + data);
    CHECK(samplesOf(planar.view()) == Samples{0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11});
    CHECK_FALSE(planar.alpha);
    CHECK(io::readBytes(nrrd("sizes: 4 3 1\nkinds: RGBA-color space space\n") + data).alpha);
}

TEST_CASE("a NRRD keeps up to eight axes, in any order") {
    const std::string kinds = "kinds: time domain vector domain domain list vector time time\n";
    const Part part = io::readBytes(nrrd("dimension: 8\nsizes: 2 1 2 1 1 5 2 2\n" + kinds) + words(ramp(80)));
    CHECK(layoutOf(part) == "lmndhcwt (2, 2, 5, 1, 1, 2, 1, 2)");
    CHECK(elementsOf(part) == ramp(80));
    CHECK_THROWS_WITH(io::readBytes(nrrd("dimension: 9\nsizes: 2 1 2 1 1 5 2 2 2\n" + kinds) + words(ramp(160))),
                      mentions("more than 8 axes"));
}

TEST_CASE("a fourth axis, or a long list, is a sequence") {
    const std::string data = words(ramp(12));
    const Part last =
        io::readBytes(GENERATE(nrrd("dimension: 4\nsizes: 1 2 2 3\n"), meta("NDims = 4\nDimSize = 1 2 2 3\n")) + data);
    CHECK(last.length("t") == 3);
    CHECK(samplesOfItem(last, 2) == ramp(4, 8));

    const Part first = io::readBytes(nrrd("dimension: 4\nsizes: 6 1 1 2\nkinds: list domain domain domain\n") + data);
    CHECK(first.length("t") == 6);
    CHECK(samplesOfItem(first, 1) == Samples{1, 7});
}

TEST_CASE("a volume is a batch of its slices on request") {
    const Part part = io::readBytes(nrrd("") + words(ramp(12)), {}, {.kind = Kind::image});
    CHECK(layoutOf(part) == "nhw (2, 2, 3)");
    CHECK(samplesOfItem(part, 1) == ramp(6, 6));
}

TEST_CASE("3D Slicer's segments are named") {
    const std::string keys =
        "Segment0_LabelValue:=7\nSegment0_Name:=left lung\nSegment1_Name:=Liver\nSegment1_LabelValue:=2\n"
        "Segment2_Name:=tumour\nSegment2_LabelValue:=1\nSegment2_Layer:=1\n";
    CHECK(io::readBytes(nrrd(keys) + words(values())).labelNames ==
          std::map<std::int64_t, std::string>{{2, "Liver"}, {7, "left lung"}});
}

TEST_CASE("a header's data files and an index's shards are listed, whether or not they exist") {
    const ScratchFolder folder;
    const auto filesOf = [&](const std::string& name, const std::string& contents) {
        std::string names;
        for (const std::filesystem::path& path : io::filesOf(folder.write(name, contents)))
            names += path.lexically_relative(folder.path()).generic_string() + ' ';
        return names;
    };
    CHECK(filesOf("a.nhdr", nrrd("data file: s%02d.raw 1 2 1\n")) == "a.nhdr s01.raw s02.raw ");
    CHECK(filesOf("a.mhd", meta("", "LIST") + "in/b.raw\nin/b.raw\n") == "a.mhd in/b.raw ");
    CHECK(filesOf("a.nrrd", nrrd("") + words(values())) == "a.nrrd ");
    CHECK(filesOf("a.mha", meta("") + words(values())) == "a.mha ");
    CHECK(filesOf("cut.nhdr", "NRRD0005\ntype") == "cut.nhdr ");
    CHECK(filesOf("a.safetensors.index.json", R"({"weight_map": {"x": "1.safetensors", "y": "2.safetensors"}})") ==
          "a.safetensors.index.json 1.safetensors 2.safetensors ");

    std::string analyze = words({348, 0}) + std::string(344, '\0');
    analyze.replace(40, 4, words({1, 1})).replace(70, 2, words({4}));
    CHECK(filesOf("a.hdr", analyze) == "a.hdr a.img ");
    CHECK(filesOf("a.img", "ab") == "a.img a.hdr ");
    CHECK(io::filesOf(folder / "missing").size() == 1);
}

TEST_CASE("a folder's volumes are known by their headers' names") {
    for (const char* name : {"a.nrrd", "a.nhdr", "a.mha", "a.mhd", "a.nii", "a.NII.GZ"})
        CHECK(io::hasKnownExtension(name));
    for (const char* name : {"a.dcm", "a.raw", "a.raw.gz", "a.zraw", "a.img"}) CHECK_FALSE(io::hasKnownExtension(name));
}

}  // namespace cuscope::test
