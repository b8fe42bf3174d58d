#include "tests/viewer/io/volume_files.hpp"

#include <bzlib.h>
#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <utility>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/sample_files.hpp"

namespace cuscope::test {
namespace {

constexpr std::uint32_t pixelData = 0x7fe00010;
constexpr std::uint32_t item = 0xfffee000;
constexpr std::uint32_t itemEnd = 0xfffee00d;
constexpr std::uint32_t sequenceEnd = 0xfffee0dd;
constexpr std::int64_t undefinedLength = 0xffffffff;

std::string deflateWith(int windowBits, std::string_view data, int flush = Z_FINISH) {
    std::string packed(data.size() + 1000, '\0');
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(data.data()),
                    .avail_in = static_cast<uInt>(data.size()),
                    .next_out = reinterpret_cast<Bytef*>(packed.data()),
                    .avail_out = static_cast<uInt>(packed.size())};
    REQUIRE(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    REQUIRE(deflate(&stream, flush) == (flush == Z_FINISH ? Z_STREAM_END : Z_OK));
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace

Samples ramp(int count, double first, double step) {
    Samples samples(count);
    for (int i = 0; i < count; ++i) samples[i] = first + i * step;
    return samples;
}

std::string words(const Samples& samples, bool mostSignificantFirst) {
    std::string stored;
    for (const double sample : samples) {
        stored += (mostSignificantFirst ? bigEndian : littleEndian)(2, {static_cast<std::int64_t>(sample)});
    }
    return stored;
}

std::string gzip(std::string_view data) { return deflateWith(MAX_WBITS + 16, data); }
std::string zlib(std::string_view data) { return deflateWith(MAX_WBITS, data); }
std::string bareDeflate(std::string_view data) { return deflateWith(-MAX_WBITS, data); }

std::string endlessDeflate(std::string_view start, const std::string& filling) {
    // A full flush ends on a byte and leaves the stream open, so such pieces can be joined.
    const std::string mebibyte = repeated(repeated(filling, 1024 / std::ssize(filling)), 1024);
    return deflateWith(-MAX_WBITS, start, Z_FULL_FLUSH) +
           repeated(deflateWith(-MAX_WBITS, mebibyte, Z_FULL_FLUSH), 3 * 1024);
}

std::string bzip2(std::string data) {
    std::string packed(data.size() + 1000, '\0');
    auto length = static_cast<unsigned>(packed.size());
    REQUIRE(BZ2_bzBuffToBuffCompress(packed.data(), &length, data.data(), data.size(), 1, 0, 0) == BZ_OK);
    return packed.substr(0, length);
}

void checkOrientation(const Part& part, const std::array<double, 12>& expected) {
    REQUIRE(part.orientation);
    for (int i = 0; i < 12; ++i) {
        CAPTURE(i);
        const std::array<double, 3>& vector = i < 9 ? part.orientation->axes[i / 3] : part.orientation->origin;
        CHECK(vector[i % 3] == Approx(expected[i]).margin(1e-6));
    }
}

Samples samplesOfItem(const Part& part, int index) {
    return samplesOf(viewOf(narrowed(part.tensor, part.axes.indexAxes().at(0), index), part.axes));
}

DicomFile::DicomFile(const Samples& pixels, Syntax encoding) : syntax(encoding) {
    constexpr std::array suffixes{"", ".1", ".2", ".1.99"};
    syntaxUid = std::string("1.2.840.10008.1.2") + suffixes.at(static_cast<int>(syntax));
    set(0x00080016, "UI", "1.2.840.10008.5.1.4.1.1.2").set(0x0020000e, "UI", "1.2.3");
    setWord(0x00280002, 1).set(0x00280004, "CS", "MONOCHROME2").setWord(0x00280010, 2).setWord(0x00280011, 2);
    setWord(0x00280100, 16).set(pixelData, "OW", words(pixels, syntax == Syntax::explicitBig));
}

DicomFile& DicomFile::set(std::uint32_t tag, std::string_view representation, const std::string& value) {
    elements[tag] = element(tag, representation, value);
    return *this;
}

DicomFile& DicomFile::setWord(std::uint32_t tag, int value) { return set(tag, "US", number(2, value)); }

DicomFile& DicomFile::at(double z) {
    return set(0x00200032, "DS", fmt::format("0\\0\\{}", z)).set(0x00200037, "DS", R"(1\0\0\0\1\0)");
}

DicomFile& DicomFile::encapsulate(std::string uid, const std::vector<std::string>& fragments) {
    syntaxUid = std::move(uid);
    std::string& pixels = elements[pixelData] = start(pixelData, "OB", undefinedLength) + element(item, "", "");
    for (const std::string& fragment : fragments) pixels += element(item, "", fragment);
    pixels += element(sequenceEnd, "", "");
    return *this;
}

std::string DicomFile::number(int width, std::int64_t value) const {
    return (syntax == Syntax::explicitBig ? bigEndian : littleEndian)(width, {value});
}

std::string DicomFile::start(std::uint32_t tag, std::string_view representation, std::int64_t length) const {
    const std::string name = number(2, tag >> 16) + number(2, tag & 0xffff);
    if (syntax == Syntax::implicitLittle || representation.empty()) return name + number(4, length);
    const bool wide = representation.starts_with('O') || representation == "SQ";
    return name + std::string(representation) + (wide ? number(2, 0) + number(4, length) : number(2, length));
}

std::string DicomFile::element(std::uint32_t tag, std::string_view representation, std::string value) const {
    if (value.size() % 2 != 0) value += representation == "UI" || representation.empty() ? '\0' : ' ';
    return start(tag, representation, std::ssize(value)) + value;
}

std::string DicomFile::sequence(std::uint32_t tag, const std::vector<std::string>& items, bool definedLength) const {
    std::string body;
    for (const std::string& content : items) {
        body += definedLength ? element(item, "", content)
                              : start(item, "", undefinedLength) + content + start(itemEnd, "", 0);
    }
    return definedLength ? element(tag, "SQ", body)
                         : start(tag, "SQ", undefinedLength) + body + start(sequenceEnd, "", 0);
}

std::string DicomFile::dataSet() const {
    std::string all;
    for (const auto& [tag, encoded] : elements) all += encoded;
    return all;
}

std::string DicomFile::encode() const {
    const std::string meta = DicomFile({}).element(0x00020010, "UI", syntaxUid);
    return std::string(128, '\0') + "DICM" + meta + (syntax == Syntax::deflated ? bareDeflate(dataSet()) : dataSet());
}

}  // namespace cuscope::test
