#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

struct NiftiFile {
    int version = 1;
    bool big = false;
    bool detached = false;
    int datatype = 4;  // 16-bit signed.
    std::vector<std::int64_t> dim{3, 3, 2, 2};
    std::vector<double> pixdim{1, 2, 3, 4};
    double slope = 0;
    double intercept = 0;
    int units = 0;
    std::vector<double> qform;  ///< b, c, d and the offset.
    std::vector<double> sform;  ///< Three rows of four.

    /// With room for an extension after it.
    std::string header() const {
        const bool wide = version == 2;
        std::string stored(wide ? 560 : 368, '\0');
        // Each field is at one place in version 1, and at another in version 2.
        using Pair = std::array<int, 2>;
        const auto put = [&](Pair place, Pair width, const std::vector<std::int64_t>& values) {
            for (int i = 0; i < std::ssize(values); ++i) {
                stored.replace(place[wide] + i * width[wide], width[wide],
                               (big ? bigEndian : littleEndian)(width[wide], {values[i]}));
            }
        };
        const auto putReals = [&](Pair place, const std::vector<double>& values) {
            std::vector<std::int64_t> bits(values.size());
            std::transform(values.begin(), values.end(), bits.begin(), [&](double value) -> std::int64_t {
                return wide ? std::bit_cast<std::int64_t>(value)
                            : std::bit_cast<std::int32_t>(static_cast<float>(value));
            });
            put(place, {4, 8}, bits);
        };
        put({0, 0}, {4, 4}, {wide ? 540 : 348});
        stored.replace(wide ? 4 : 344, 3, bytes({'n', detached ? 'i' : '+', '0' + version}));
        put({40, 16}, {2, 8}, dim);
        put({70, 12}, {2, 2}, {datatype});
        putReals({76, 104}, pixdim);
        if (!detached) put({108, 168}, {4, 8}, {wide ? 560 : std::bit_cast<std::int32_t>(368.F)});
        putReals({112, 176}, {slope, intercept});
        put({123, 500}, {1, 4}, {units});
        put({252, 344}, {2, 4}, {qform.empty() ? 0 : 1, sform.empty() ? 0 : 1});
        putReals({256, 352}, qform);
        putReals({280, 400}, sform);
        return stored;
    }

    std::string with(const Samples& samples) const { return header() + words(samples, big); }
};

}  // namespace

TEST_CASE("NIfTI is read in either version and byte order, with or without gzip") {
    const auto [version, big, packed] =
        GENERATE(table<int, bool, bool>({{1, false, false}, {1, true, true}, {2, false, true}, {2, true, false}}));
    const Samples values = ramp(12, -300, 77);
    const std::string plain = NiftiFile{.version = version, .big = big}.with(values);
    const std::string file = packed ? gzip(plain) : plain;
    const Part part = io::readBytes(file);
    CHECK(part.kind() == Kind::volume);
    CHECK(part.tensor.type == Type::i16);
    CHECK(part.view().size == Extent{3, 2, 2});
    CHECK(samplesOf(part.view()) == values);
    CHECK(part.spacing == std::array<double, 3>{2, 3, 4});
    CHECK_FALSE(part.orientation);
    requireRobustReading(file, "a.nii");
}

TEST_CASE("a slope and an intercept widen the type only as far as the values need") {
    const auto [slope, intercept, type] = GENERATE(table<double, double, Type>({{1, 0, Type::i16},
                                                                                {2, -1024, Type::i16},
                                                                                {5, 0, Type::u16},
                                                                                {5, -1, Type::i32},
                                                                                {-0x1p30, 0, Type::i64},
                                                                                {0.5, 0, Type::f32},
                                                                                {1, 0.25, Type::f32}}));
    const Part part = io::readBytes(NiftiFile{.slope = slope, .intercept = intercept}.with(ramp(12, 0, 1000)));
    CHECK(part.tensor.type == type);
    CHECK(samplesOf(part.view()) == ramp(12, intercept, 1000 * slope));
}

TEST_CASE("32-bit integers are scaled in double, and a slope of NaN is none") {
    const std::string header = NiftiFile{.datatype = 8, .dim = {1, 1}, .slope = 0.5}.header();
    CHECK(samplesOf(io::readBytes(header + littleEndian(4, {2000000001})).view()) == Samples{1000000000.5});
    CHECK(samplesOf(io::readBytes(NiftiFile{.slope = NAN, .intercept = 5}.with(ramp(12))).view()) == ramp(12));
}

TEST_CASE("the size limit holds for the rescaled type") {
    CHECK_THROWS_WITH(io::readBytes(NiftiFile{.slope = 0.5}.with(ramp(12)), {}, {.sizeLimit = 47}), mentions("limit"));
}

TEST_CASE("the sform, or else the qform, is taken from RAS to LPS") {
    // A quarter turn about z, with the third axis reversed, in metres.
    NiftiFile file{
        .version = GENERATE(1, 2), .pixdim = {-1, 2, 3, 4}, .units = 1 | 8, .qform = {0, 0, std::sqrt(0.5), 1, 2, 3}};
    const Part turned = io::readBytes(file.with(ramp(12)));
    checkOrientation(turned, {0, -1, 0, 1, 0, 0, 0, 0, -1, -1000, -2000, 3000});
    CHECK(turned.spacing == std::array<double, 3>{2000, 3000, 4000});

    file.units = 2;
    file.sform = {0, 0, 4, 7, -2, 0, 0, 8, 0, 3, 0, 9};
    checkOrientation(io::readBytes(file.with(ramp(12))), {0, 1, 0, 0, 0, 1, -1, 0, 0, -7, -8, 9});
}

TEST_CASE("NIfTI's fourth axis is time and its fifth is channels") {
    const Part part = io::readBytes(NiftiFile{.dim = {5, 2, 1, 1, 3, 2}}.with(ramp(12)));
    CHECK(layoutOf(part) == "ctdhw (2, 3, 1, 1, 2)");
    CHECK(samplesOfItem(part, 1) == Samples{2, 8, 3, 9});
}

TEST_CASE("NIfTI colours are not rescaled") {
    const std::string header = NiftiFile{.datatype = 128, .dim = {2, 2, 1}, .slope = 2}.header();
    const Part part = io::readBytes(header + bytes({1, 2, 3, 4, 5, 6}));
    CHECK((part.kind() == Kind::image && part.channels() == 3));
    CHECK(samplesOf(part.view()) == ramp(6, 1));
}

TEST_CASE("both halves of a complex NIfTI sample are rescaled") {
    const std::string header = NiftiFile{.datatype = 32, .dim = {2, 2, 1}, .slope = 2, .intercept = 1}.header();
    const Part part = io::readBytes(header + bytesOf<float>({1, 2, 3, 4}));
    CHECK(part.tensor.type == Type::c64);
    CHECK(elementsOf(part) == Samples{3, 5, 7, 9});
    CHECK_THROWS_WITH(io::readBytes(NiftiFile{.datatype = 2048}.with(ramp(48))), mentions("COMPLEX256"));
}

TEST_CASE("either file of a pair opens it") {
    const ScratchFolder folder;
    std::string header = NiftiFile{.detached = true}.header();
    const bool analyze = GENERATE(false, true);
    if (analyze) header.replace(344, 3, 3, '\0');
    const auto path = folder.write("a.b.hdr", header);
    CHECK_THROWS_WITH(io::readFile(path), mentions("'a.b.img'") && mentions("no such file"));

    const std::string data = words(ramp(12));
    const auto image = analyze ? folder.write("a.b.img", data) : folder.write("a.b.img.gz", gzip(data));
    CHECK(samplesOf(io::readFile(path).view()) == ramp(12));
    CHECK(samplesOf(io::readFile(image).view()) == ramp(12));
}

TEST_CASE("gzip that is not NIfTI, or is too short for its claim, says so") {
    CHECK_THROWS_WITH(io::readBytes(gzip("some words")), mentions("does not hold NIfTI"));
    CHECK_THROWS_WITH(io::readBytes(gzip(NiftiFile{.dim = {3, 1000, 1000, 1000}}.header())), mentions("cannot hold"));
}

}  // namespace cuscope::test
