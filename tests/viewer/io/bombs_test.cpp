// Small files that claim, or expand to, gigabytes. Where it can, CTest runs this with 2 GiB of address space.
// No stream here has an end, so a reader that unpacked all of one would call it truncated.
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

const std::string zlibHeader = bytes({0x78, 0x9c});
const std::string gzipHeader = bytes({0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3});

std::string pngFile(Extent size, bool interlaced, const std::string& chunks) {
    const std::string header = bigEndian(4, {size.x, size.y}) + bytes({8, 0, 0, 0, interlaced});
    return "\x89PNG\r\n\x1a\n" + pngChunk("IHDR", header) + chunks + pngChunk("IEND", "");
}

std::string jpegClaiming(int side) {
    std::string file = encodeJpeg(Picture::varied(8, 8, 3));
    return file.replace(file.find("\xff\xc0") + 5, 4, bigEndian(2, {side, side}));
}

std::string bmpOfRuns(int side, const std::string& runs) {
    return "BM" + littleEndian(4, {0, 0, 58, 40, side, side, 8 << 16 | 1, 1, 0, 0, 0, 0, 0, 0x070707}) + runs;
}

std::string tgaOfRuns(int side, const std::string& runs) {
    return bytes({0, 0, 10}) + std::string(9, '\0') + littleEndian(2, {side, side, 24}) + runs;
}

std::string gifOf(int side, const std::string& codes) {
    return "GIF89a" + littleEndian(2, {side, side, 0}) + bytes({0, ','}) + littleEndian(2, {0, 0, side, side}) +
           bytes({0, 2}) + codes + bytes({0, ';'});
}

std::string nrrd(const std::string& side, const std::string& encoding) {
    return "NRRD0005\ntype: uchar\nsizes: " + side + " " + side + "\nencoding: " + encoding + "\n\n";
}

std::string metaImage(const std::string& side) {
    return "NDims = 2\nDimSize = " + side + " " + side +
           "\nElementType = MET_UCHAR\nCompressedData = True\nElementDataFile = LOCAL\n";
}

/// A cube of bytes.
std::string nifti(int side) {
    std::string header = littleEndian(4, {348}) + std::string(348, '\0');
    header.replace(40, 8, littleEndian(2, {3, side, side, side})).replace(70, 2, littleEndian(2, {2}));
    return header.replace(344, 3, "n+1");
}

DicomFile dicomClaiming(int side, DicomFile::Syntax syntax = DicomFile::Syntax::explicitLittle) {
    return DicomFile({1, 2, 3, 4}, syntax).setWord(0x00280010, side).setWord(0x00280011, side);
}

std::string deflatedDicom(const std::string& stream) {
    return std::string(128, '\0') + "DICM" + DicomFile({}).element(0x00020010, "UI", "1.2.840.10008.1.2.1.99") + stream;
}

std::string pcd(std::int64_t points, const std::string& runs) {
    return "FIELDS x y z\nPOINTS " + std::to_string(points) + "\nDATA binary_compressed\n" +
           littleEndian(4, {std::ssize(runs), 12 * points}) + runs;
}

}  // namespace

TEST_CASE("a compressed file that claims more than the size limit is refused") {
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.png", pngFile({65535, 65535}, false, pngChunk("IDAT", zlibHeader + endlessDeflate()))},
        {"a.jpg", jpegClaiming(65000)},
        {"a.gif", gifOf(65535, bytes({1, 0}))},
        {"a.bmp", bmpOfRuns(65535, bytes({0, 1}))},
        {"a.tga", tgaOfRuns(65535, bytes({255, 0, 0, 0}))},
        {"a.hdr", "#?\n\n-Y 32767 +X 32767\n" + bytes({2, 2, 127, 255})},
        {"gzip.nrrd", nrrd("65535", "gzip") + gzipHeader + endlessDeflate()},
        {"bzip2.nrrd", nrrd("65535", "bzip2") + bzip2("a")},
        {"a.mha", metaImage("65535") + zlibHeader + endlessDeflate()},
        {"a.nii.gz", gzipHeader + endlessDeflate(nifti(2000))},
        {"deflated.dcm", dicomClaiming(65535, DicomFile::Syntax::deflated).encode()},
        {"runs.dcm", dicomClaiming(65535).encapsulate("1.2.840.10008.1.2.5", {"ab"}).encode()},
        {"jpeg.dcm", dicomClaiming(65535).encapsulate("1.2.840.10008.1.2.4.70", {"ab"}).encode()},
        {"a.pcd", pcd(350'000'000, bytes({0, 0}))},
    };
    for (const auto& [name, file] : files) {
        CAPTURE(name);
        CHECK_THROWS_WITH(readBytes(file, name, {.sizeLimit = std::int64_t{3} << 30}), mentions("--size-limit"));
    }
}

TEST_CASE("a stream that expands far beyond its header's claim is refused") {
    const std::string pixels = pngChunk("IDAT", zlibHeader + endlessDeflate());
    const std::string privateElement = littleEndian(2, {9, 0x1000}) + "OB" + littleEndian(2, {0});
    const std::string emptyElement = littleEndian(2, {9, 0x1000}) + "LO" + littleEndian(2, {0});
    const std::string longValue = privateElement + littleEndian(4, {std::int64_t{3} << 30});
    const std::string almostTooLong = privateElement + littleEndian(4, {(16 << 20) - 64});
    const std::vector<std::pair<std::string, std::string>> files{
        {"a.png", pngFile({9, 9}, false, pixels)},
        {"interlaced.png", pngFile({9, 9}, true, pixels)},
        {"gzip.nrrd", nrrd("2", "gzip") + gzipHeader + endlessDeflate()},
        {"last bytes.nrrd", nrrd("2", "gzip\nbyte skip: -1") + gzipHeader + endlessDeflate()},
        {"bzip2.nrrd", nrrd("2", "bzip2\nbyte skip: -1") + repeated(bzip2(std::string(1 << 20, '\0')), 4096) + "B"},
        {"a.mha", metaImage("2") + zlibHeader + endlessDeflate()},
        {"a.nii.gz", gzipHeader + endlessDeflate(nifti(2))},
        {"after the pixels.dcm", deflatedDicom(endlessDeflate(DicomFile({1, 2, 3, 4}).dataSet()))},
        {"one element.dcm", deflatedDicom(endlessDeflate(longValue))},
        {"many elements.dcm",
         deflatedDicom(endlessDeflate(almostTooLong + std::string((16 << 20) - 64, '\0'), emptyElement))},
        {"a.pcd", pcd(1, bytes({0, 0}) + repeated(bytes({0xe0, 255, 0}), 1000))},
    };
    for (const auto& [name, file] : files) {
        CAPTURE(name);
        CHECK_THROWS_WITH(readBytes(file, name), mentions("expands"));
    }
}

TEST_CASE("runs and codes beyond the last texel are not unpacked") {
    CHECK(samplesOf(readBytes(bmpOfRuns(1, repeated(bytes({255, 0, 0, 0}), 1000))).view()) == Samples{7, 7, 7});
    CHECK(samplesOf(readBytes(tgaOfRuns(1, repeated(bytes({255, 3, 2, 1}), 1000)), "a.tga").view()) ==
          Samples{1, 2, 3});
    // Codes of three bits: clear, 1, and then 0 over and over.
    CHECK(samplesOf(readBytes(gifOf(1, bytes({200, 0b001'100}) + std::string(199, '\0'))).view()) == Samples{1, 1, 1});
    CHECK_THROWS_WITH(readBytes("#?\n\n-Y 1 +X 8\n" + bytes({2, 2, 0, 8}) + repeated(bytes({255, 1}), 1000)),
                      mentions("damaged"));

    const std::string frame = littleEndian(4, {2, 64, 64}) + std::string(52, '\0') + repeated(bytes({129, 1}), 1000);
    const std::string dicom = DicomFile({}).encapsulate("1.2.840.10008.1.2.5", {frame}).encode();
    CHECK(samplesOf(readBytes(dicom).view()) == Samples(4, 257));
}

TEST_CASE("a PNG's text is not inflated") {
    const std::string text = pngChunk("zTXt", "title" + bytes({0, 0}) + zlibHeader + endlessDeflate());
    CHECK(samplesOf(readBytes(pngFile({1, 1}, false, text + pngChunk("IDAT", zlib(bytes({0, 7}))))).view()) ==
          Samples{7});
}

TEST_CASE("a progressive JPEG that repeats a scan over and over is refused") {
    std::string file = JpegFile{Picture::varied(8, 8, 1), true}.encode();
    const std::size_t scan = file.find("\xff\xda");
    file.insert(scan, repeated(file.substr(scan, file.find("\xff\xc4", scan) - scan), 100));
    CHECK_THROWS_WITH(readBytes(file), mentions("100 scans"));
}

TEST_CASE("a deflated DICOM file may not hold fragments, whose lengths its header does not bound") {
    const DicomFile file = dicomClaiming(2, DicomFile::Syntax::deflated).encapsulate("1.2.840.10008.1.2.1.99", {"ab"});
    CHECK_THROWS_WITH(readBytes(file.encode()), mentions("compressed twice"));
}

}  // namespace cuscope::test
