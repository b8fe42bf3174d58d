#include <gdcmDataElement.h>
#include <gdcmJPEG2000Codec.h>
#include <gdcmJPEGCodec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmSequenceOfFragments.h>

#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

constexpr int side = 64;

template <class Codec>
std::string compress(const Samples& samples) {
    Codec codec;
    codec.SetNumberOfDimensions(2);
    codec.SetDimensions(std::vector<unsigned>{side, side, 1});
    codec.SetPhotometricInterpretation(gdcm::PhotometricInterpretation::MONOCHROME2);
    codec.SetPixelFormat(gdcm::PixelFormat::UINT16);
    const std::string stored = words(samples);
    gdcm::DataElement plain;
    plain.SetByteValue(stored.data(), static_cast<std::uint32_t>(stored.size()));
    gdcm::DataElement packed;
    REQUIRE(codec.Code(plain, packed));
    const gdcm::ByteValue& value = *packed.GetSequenceOfFragments()->GetFragment(0).GetByteValue();
    return {value.GetPointer(), value.GetLength()};
}

}  // namespace

TEST_CASE("losslessly compressed DICOM frames come back exactly, from one fragment or several") {
    const auto [uid, encode] = GENERATE(table<std::string, std::string (*)(const Samples&)>({
        {"1.2.840.10008.1.2.4.70", compress<gdcm::JPEGCodec>},
        {"1.2.840.10008.1.2.4.80", compress<gdcm::JPEGLSCodec>},
        {"1.2.840.10008.1.2.4.90", compress<gdcm::JPEG2000Codec>},
    }));
    CAPTURE(uid);
    const std::string first = encode(ramp(side * side, 0, 7));
    const std::string second = encode(ramp(side * side, 7 * side * side, 7));
    DicomFile file({});
    file.set(0x00280008, "IS", "2").setWord(0x00280010, side).setWord(0x00280011, side);

    file.encapsulate(uid, {first.substr(0, 40), first.substr(40), second});
    CHECK((samplesOf(io::readBytes(file.encode()).view()) == ramp(2 * side * side, 0, 7)));
    CHECK_THROWS_WITH(io::readBytes(file.encapsulate(uid, {first}).encode()), mentions("fewer frames"));
    CHECK_THROWS_WITH(io::readBytes(file.encapsulate(uid, {first, second.substr(0, 100)}).encode()),
                      mentions("truncated"));
    const std::string holed = second.substr(0, second.size() - 20) + "\xff\xd9";
    CHECK_THROWS_WITH(io::readBytes(file.encapsulate(uid, {first, holed}).encode()), mentions("does not decode"));
    CHECK_THROWS_WITH(io::readBytes(file.setWord(0x00280010, 8).encode()), mentions("unlike its header"));
}

TEST_CASE("a JPEG 2000 frame that claims more tiles or channels than it holds is refused") {
    const std::string frame = compress<gdcm::JPEG2000Codec>(ramp(side * side));
    const auto readWith = [&](int place, const std::string& field) {
        DicomFile file({});
        file.setWord(0x00280010, side).setWord(0x00280011, side);
        const std::string changed = std::string(frame).replace(place, field.size(), field);
        return io::readBytes(file.encapsulate("1.2.840.10008.1.2.4.90", {changed}).encode());
    };
    CHECK_THROWS_WITH(readWith(24, bigEndian(4, {1, 1})), mentions("too short for its tiles"));
    CHECK_THROWS_WITH(readWith(24, bigEndian(4, {0})), mentions("tiles are empty"));
    CHECK_THROWS_WITH(readWith(40, bigEndian(2, {16384})), mentions("channels are unlike"));
}

}  // namespace cuscope::test
