#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfTiledRgbaFile.h>

#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/formats/exr_channels.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;
using Names = std::vector<std::string>;

/// Every part has the same two rows of one texel, in each channel.
template <class T>
std::string exrOfParts(const std::vector<Names>& parts, Imf::PixelType type, std::vector<T> rows) {
    std::vector<Imf::Header> headers(parts.size(), Imf::Header(1, 2));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        headers[i].setName(std::to_string(i));
        headers[i].setType(Imf::SCANLINEIMAGE);
        for (const std::string& name : parts[i]) headers[i].channels().insert(name, Imf::Channel(type));
    }
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (int i = 0; i < file.parts(); ++i) {
            Imf::FrameBuffer frame;
            for (const std::string& name : parts[i]) {
                frame.insert(name, Imf::Slice(type, reinterpret_cast<char*>(rows.data()), sizeof(T), sizeof(T)));
            }
            Imf::OutputPart part(file, i);
            part.setFrameBuffer(frame);
            part.writePixels(2);
        }
    }
    return stream.str();
}

/// Two by two texels, with the data window away from the origin.
std::string exrOfTexels(const std::vector<Imf::Rgba>& texels, Imf::RgbaChannels channels) {
    const Imath::Box2i window({-4, 6}, {-3, 7});
    Imf::StdOSStream stream;
    {
        Imf::RgbaOutputFile file(stream, Imf::Header(Imath::Box2i({0, 0}, {9, 9}), window), channels);
        file.setFrameBuffer(Imf::ComputeBasePointer(texels.data(), window), 1, 2);
        file.writePixels(2);
    }
    return stream.str();
}

}  // namespace

TEST_CASE("an EXR's data window is read as half, in linear light") {
    const std::string file =
        exrOfTexels({{1, 2, 3, 1}, {4, 5, 6, .5F}, {-7, 8, 9, 0}, {.25F, 0, 1024, 1}}, Imf::WRITE_RGBA);
    const Part image = readBytes(file);
    CHECK(image.tensor.type == Type::f16);
    CHECK(samplesOf(image.view()) == Samples{1, 2, 3, 1, 4, 5, 6, .5, -7, 8, 9, 0, .25, 0, 1024, 1});
    CHECK((image.alpha && image.premultiplied && image.linearLight));
    requireRobustReading(file, "a.exr");
}

TEST_CASE("an EXR of luminance and chroma becomes RGB") {
    const Part image = readBytes(exrOfTexels(std::vector<Imf::Rgba>(4, {.8F, .4F, .2F}), Imf::WRITE_YC));
    const Samples last = samplesOf(image.view().crop(1, 1, 1, 1));
    REQUIRE(last.size() == 3);
    CHECK(last[0] == Approx(.8).margin(.02));
    CHECK(last[1] == Approx(.4).margin(.02));
    CHECK(last[2] == Approx(.2).margin(.02));
}

TEST_CASE("a mip-mapped EXR gives its top level, and a cut in a lower one is noticed") {
    const std::vector<Imf::Rgba> texels{{1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}};
    Imf::StdOSStream stream;
    {
        Imf::TiledRgbaOutputFile file(stream, Imf::Header(2, 2), Imf::WRITE_RGB, 2, 2, Imf::MIPMAP_LEVELS);
        file.setFrameBuffer(texels.data(), 1, 2);
        file.writeTile(0, 0, 0);
        file.writeTile(0, 0, 1);
    }
    CHECK(samplesOf(readBytes(stream.str()).view().channel(0)) == Samples{1, 2, 3, 4});
    requireRobustReading(stream.str(), "a.exr");
}

TEST_CASE("an EXR that claims too much, in its picture, its tiles or its unshown channels, is refused") {
    const auto claiming = [](std::string file, const std::string& type, std::initializer_list<std::int64_t> values) {
        return file.replace(file.find(type) + type.size() + 5, 4 * values.size(), littleEndian(4, values));
    };
    const std::string wide = claiming(exrOfParts<float>({{"Y"}}, Imf::FLOAT, {1, 2}), "box2i", {0, 0, 999'999, 1});
    CHECK_THROWS_WITH(readBytes(wide, {}, {.sizeLimit = 1 << 20}), mentions("7.629 MiB"));

    const std::string layered = exrOfParts<float>({{"Y", "a.Y", "b.Y"}}, Imf::FLOAT, {1, 2});
    CHECK_THROWS_WITH(readBytes(layered, {}, {.sizeLimit = 23}), mentions("24 bytes"));

    const Imf::Rgba texel{1, 0, 0};
    Imf::StdOSStream stream;
    {
        Imf::TiledRgbaOutputFile file(stream, Imf::Header(1, 1), Imf::WRITE_RGB, 2, 2, Imf::ONE_LEVEL);
        file.setFrameBuffer(&texel, 1, 1);
        file.writeTile(0, 0);
    }
    CHECK_THROWS_WITH(readBytes(claiming(stream.str(), "tiledesc", {16384, 16384})), mentions("tiles of 16384x16384"));
}

TEST_CASE("an EXR attribute cannot hide another that claims gigabytes") {
    const std::string file = contentsOf(CUSCOPE_DOCS "/../tests/viewer/io/findings/hidden-attribute.exr");
    CHECK_THROWS_WITH(readBytes(file), mentions("an attribute is not as long as it says"));
}

TEST_CASE("a multi-part EXR gives its first part") {
    const std::string file = exrOfParts<float>({{"Z"}, {"R", "G", "B"}}, Imf::FLOAT, {1e30F, 0.1F});
    const Part image = readBytes(file);
    CHECK(samplesOf(image.view()) == Samples{1e30F, 0.1F});
    CHECK(image.format == "OpenEXR, part 1 of 2, channels Z");
    requireRobustReading(file, "a.exr");
}

TEST_CASE("every channel of an EXR is in one of its entries") {
    const auto list = [](const std::vector<Names>& parts) {
        return io::listBytes(exrOfParts<float>(parts, Imf::FLOAT, {1, 2}));
    };
    CHECK(keysOf(list({{"R", "G", "B"}})) == Keys{""});
    CHECK(keysOf(list({{"Z", "id", "c.R", "c.G", "c.B", "c.Z"}})) == Keys{"c", "Z", "c.Z", "id"});
    CHECK(keysOf(list({{"R", "G", "B", "r"}})) == Keys{"RGB", "r"});
    CHECK(keysOf(list({{"s", "t", "u", "v", "w"}})) == Keys{"stuv", "w"});
    CHECK(keysOf(list({{"Y"}, {"1.Y", "Z"}})) == Keys{"0.Y", "1", "1.Z"});

    const io::Listing render = list({{"R", "G", "B", "A", "Z", "N.X", "N.Y", "N.Z"}});
    CHECK_FALSE(render.isContainer);
    CHECK(keysOf(render) == Keys{"RGBA", "N", "Z"});
    CHECK(layoutOf(partAt(render, "N")) == "hwc (2, 1, 3)");
    CHECK(partAt(render, "RGBA").linearLight);
    CHECK_FALSE((partAt(render, "Z").linearLight || partAt(render, "Z").range));
}

TEST_CASE("an EXR's other channels have their own values, types and sampling") {
    Imf::Header header(2, 2);
    std::vector<float> luminance{1, 2, 3, 4};
    std::uint32_t id = 4000000001;
    header.channels().insert("Y", Imf::Channel(Imf::FLOAT));
    header.channels().insert("id", Imf::Channel(Imf::UINT, 2, 2));
    Imf::FrameBuffer frame;
    frame.insert("Y", Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(luminance.data()), 4, 8));
    frame.insert("id", Imf::Slice(Imf::UINT, reinterpret_cast<char*>(&id), 4, 4, 2, 2));
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(frame);
        file.writePixels(2);
    }
    const io::Listing listing = io::listBytes(stream.str());
    CHECK(elementsOf(partAt(listing, "Y")) == Samples{1, 2, 3, 4});
    CHECK(elementsOf(partAt(listing, "id")) == Samples{4000000001});
    requireRobustReading(stream.str(), "a.exr");
}

TEST_CASE("an EXR of depth alone is not light, however near it is") {
    const Part depth = readBytes(exrOfParts<float>({{"Z"}}, Imf::FLOAT, {0.25, 0.5}));
    CHECK_FALSE((depth.linearLight || depth.range));
    CHECK_FALSE(readBytes(exrOfParts<float>({{"R", "G", "B"}}, Imf::FLOAT, {3, 12})).linearLight);
}

TEST_CASE("an EXR with a compression that the library lacks is not called damaged") {
    const auto compressedWith = [](int method) {
        std::string file = exrOfParts<float>({{"Y"}}, Imf::FLOAT, {1, 2});
        return file.replace(file.rfind("compression") + 16, 1, bytes({method}));
    };
    CHECK_THROWS_WITH(readBytes(compressedWith(99)), mentions("compression method 99 is unknown to OpenEXR 3."));
    if (Imf::NUM_COMPRESSION_METHODS <= 10) CHECK_THROWS_WITH(readBytes(compressedWith(11)), mentions("HTJ2K"));
}

TEST_CASE("integers in an EXR stay exact, and are not light") {
    const Part image = readBytes(exrOfParts<std::uint32_t>({{"id"}}, Imf::UINT, {4000000001, 7}));
    CHECK(samplesOf(image.view()) == Samples{4000000001, 7});
    CHECK_FALSE(image.linearLight);
}

TEST_CASE("the EXR channels shown are the picture's") {
    const auto chosen = [](const Names& names) { return io::groupExrChannels(names).front().names; };
    CHECK(chosen({"A", "B", "G", "R", "Z", "left.B", "left.G", "left.R"}) == Names{"R", "G", "B", "A"});
    CHECK(chosen({"Z", "c.blue", "c.green", "c.red"}) == Names{"c.red", "c.green", "c.blue"});
    CHECK(chosen({"V.AO.B", "V.AO.G", "V.AO.R", "V.Combined.B", "V.Combined.G", "V.Combined.R"})[0] == "V.Combined.R");
    CHECK(chosen({"N.X", "N.Y", "N.Z"}) == Names{"N.X", "N.Y", "N.Z"});
    CHECK(chosen({"A", "Y"}) == Names{"Y", "A"});
    CHECK_FALSE(io::groupExrChannels({"G", "R"}).front().alpha);
}

}  // namespace cuscope::test
