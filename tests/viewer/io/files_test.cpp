#include <cuscope/error.hpp>

#include <png.h>

#include <filesystem>
#include <iterator>
#include <string>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/atomic_write.hpp"
#include "viewer/io/read_file.hpp"
#include "viewer/io/write_file.hpp"

namespace cuscope::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t entriesIn(const ScratchFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), {});
}

void writeText(const fs::path& path, const std::string& text) {
    io::writeAtomically(path, [&](std::ostream& out) { out << text; });
}

}  // namespace

TEST_CASE("a file is recognised by its content, under a name in any script") {
    const ScratchFolder folder;
    const fs::path path = folder.write(u8"снимок 画像.png", "P2 1 1 9 7");
    CHECK(samplesOf(io::readFile(path).view()) == Samples{7});
}

TEST_CASE("a file that cannot be read is given its cause") {
    const ScratchFolder folder;
    CHECK_THROWS_AS(io::readFile(folder / "missing.png"), InputError);
    CHECK_THROWS_WITH(io::readFile(folder / "missing.png"), mentions("no such file"));
    CHECK_THROWS_WITH(io::readFile(folder.path()), mentions("folder"));
    CHECK_THROWS_WITH(io::readFile(folder / std::string(5000, 'a')),
                      mentions("cannot be opened") || mentions("no such"));
    CHECK_THROWS_WITH(io::readFile(folder.write("empty.png", "")), mentions("empty"));
    CHECK_THROWS_WITH(io::readFile(folder.write("notes.txt", "some words")), mentions("unknown") && mentions("--raw"));
    CHECK_THROWS_WITH(io::readFile(folder.write("page.jpg", "<html>")), mentions("named as JPEG"));
    CHECK_THROWS_WITH(io::readFile(folder.write("page.tga", "<html>not a picture</html>")), mentions("named as TGA"));
}

TEST_CASE("an ordinary file is listed as one entry, and is not decoded until that is read") {
    const ScratchFolder folder;
    const io::Listing listing = io::listParts(folder.write("a.pgm", "P2 1 1"));
    CHECK_FALSE(listing.isContainer);
    CHECK(keysOf(listing) == Keys{""});
    folder.write("a.pgm", "P2 1 1 9 7");
    CHECK(elementsOf(partAt(listing, "")) == Samples{7});
    CHECK_THROWS_WITH(partAt(io::listParts(folder / "missing.pt"), ""), mentions("no such file"));
    CHECK(elementsOf(partAt(io::listParts(folder.write("a.npz", "PK\3\4"), {.raw = io::parseRawShape("4x1:u8")}),
                            "")) == Samples{'P', 'K', 3, 4});
}

TEST_CASE("extensions are known in either case") {
    for (const char* name : {"a.npz", "a.safetensors", "a.pt", "a.PTH", "a.ckpt"}) CHECK(io::hasKnownExtension(name));
    CHECK_FALSE(io::hasKnownExtension("model.safetensors.index.json"));
    CHECK(io::hasKnownExtension("a/b.PNG"));
    CHECK(io::hasKnownExtension("b.1.npy"));
    CHECK_FALSE(io::hasKnownExtension("b.png.tmp"));
    CHECK_FALSE(io::hasKnownExtension("png"));
}

TEST_CASE("libpng reads back a written PNG") {
    const ScratchFolder folder;
    const Picture picture = GENERATE(Picture::varied(1, 1, 4), Picture::varied(7, 5, 4), Picture::varied(40000, 3, 4));
    io::writePng(folder / "a.png",
                 View::packed(picture.samples.data(), Type::u8, {picture.width, picture.height}, 4, Memory::host));

    const std::string file = contentsOf(folder / "a.png");
    png_image image{.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_memory(&image, file.data(), file.size()) != 0);
    REQUIRE(Extent{image.width, image.height} == Extent{picture.width, picture.height});
    image.format = PNG_FORMAT_RGBA;
    std::vector<std::uint8_t> samples(picture.samples.size());
    REQUIRE(png_image_finish_read(&image, nullptr, samples.data(), 0, nullptr) != 0);
    CHECK((samples == picture.samples));
}

TEST_CASE("a written NumPy file is laid out as numpy.save does it") {
    const ScratchFolder folder;
    const std::vector<float> values{1, 2, 3, 4, 5, 6};
    const auto [width, channels, shape] =
        GENERATE(table<int, int, std::string>({{3, 1, "(2, 3)"}, {1, 3, "(2, 1, 3)"}}));
    io::writeNpy(folder / "a.npy",
                 tensorOf(View::packed(values.data(), Type::f32, {width, 2}, channels, Memory::host)));

    std::string header =
        "\x93NUMPY" + bytes({1, 0, 118, 0}) + "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + ", }";
    header.resize(127, ' ');
    CHECK(contentsOf(folder / "a.npy") == header + "\n" + bytesOf(values));
}

TEST_CASE("a view that a format cannot hold is refused") {
    const ScratchFolder folder;
    const std::uint16_t sample = 0;
    const View view = View::packed(&sample, Type::u16, {1, 1}, 1, Memory::host);
    CHECK_THROWS_AS(io::writePng(folder / "a.png", view), InputError);
    CHECK_THROWS_AS(io::writeNpy(folder / "a.npy", Tensor{&sample, Type::u16, {2}, {0}, Memory::host}), InputError);
    CHECK(entriesIn(folder) == 0);
}

TEST_CASE("a failed write leaves the old file, and nothing else") {
    const ScratchFolder folder;
    const fs::path path = folder.write("a.png", "old");
    const auto failing = [](std::ostream& out) { (out << "half" << std::flush).setstate(std::ios::badbit); };
    CHECK_THROWS_AS(io::writeAtomically(path, failing), MachineError);
    CHECK_THROWS_WITH(io::writeAtomically(path, [](std::ostream&) { throw Error("gave up"); }), "gave up");
    CHECK(contentsOf(path) == "old");
    CHECK(entriesIn(folder) == 1);
}

TEST_CASE("a path that cannot be written to is named") {
    const ScratchFolder folder;
    CHECK_THROWS_AS(writeText(folder / "missing" / "a.png", "new"), InputError);
    CHECK_THROWS_WITH(writeText(folder / "missing" / "a.png", "new"), mentions("a.png"));
    CHECK_THROWS_AS(writeText(folder.path(), "new"), InputError);
    CHECK(entriesIn(folder) == 0);
}

TEST_CASE("a replaced file keeps its permissions") {
    const ScratchFolder folder;
    const fs::path path = folder.write("a.png", "old");
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write);
    const fs::perms before = fs::status(path).permissions();
    writeText(path, "new");
    CHECK(contentsOf(path) == "new");
    CHECK(fs::status(path).permissions() == before);
    CHECK(entriesIn(folder) == 1);
}

}  // namespace cuscope::test
