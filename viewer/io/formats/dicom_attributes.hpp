#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/input.hpp"
#include "viewer/io/unpacker.hpp"

// The encoding of DICOM files, as in parts 5 and 10 of the standard.
namespace cuscope::io::dicom {

/// The group in the high half, and the element in the low.
enum class Tag : std::uint32_t {
    transferSyntax = 0x0002'0010,
    characterSet = 0x0008'0005,
    imageType = 0x0008'0008,
    instanceUid = 0x0008'0018,
    seriesDescription = 0x0008'103e,
    sliceThickness = 0x0018'0050,
    echoTime = 0x0018'0081,
    echoNumber = 0x0018'0086,
    spacingBetweenSlices = 0x0018'0088,
    frameTime = 0x0018'1063,
    frameTimeVector = 0x0018'1065,
    imagerPixelSpacing = 0x0018'1164,
    scannedPixelSpacing = 0x0018'2010,
    ultrasoundRegionSequence = 0x0018'6011,
    regionUnitsX = 0x0018'6024,
    regionUnitsY = 0x0018'6026,
    regionDeltaX = 0x0018'602c,
    regionDeltaY = 0x0018'602e,
    effectiveEchoTime = 0x0018'9082,
    echoSequence = 0x0018'9114,
    studyUid = 0x0020'000d,
    seriesUid = 0x0020'000e,
    seriesNumber = 0x0020'0011,
    acquisitionNumber = 0x0020'0012,
    instanceNumber = 0x0020'0013,
    position = 0x0020'0032,
    orientation = 0x0020'0037,
    temporalPosition = 0x0020'0100,
    frameContentSequence = 0x0020'9111,
    planePositionSequence = 0x0020'9113,
    planeOrientationSequence = 0x0020'9116,
    temporalIndex = 0x0020'9128,
    samplesPerPixel = 0x0028'0002,
    photometric = 0x0028'0004,
    planarConfiguration = 0x0028'0006,
    numberOfFrames = 0x0028'0008,
    rows = 0x0028'0010,
    columns = 0x0028'0011,
    pixelSpacing = 0x0028'0030,
    pixelAspectRatio = 0x0028'0034,
    bitsAllocated = 0x0028'0100,
    bitsStored = 0x0028'0101,
    highBit = 0x0028'0102,
    pixelRepresentation = 0x0028'0103,
    windowCentre = 0x0028'1050,
    windowWidth = 0x0028'1051,
    rescaleIntercept = 0x0028'1052,
    rescaleSlope = 0x0028'1053,
    paletteDescriptor = 0x0028'1101,
    redPalette = 0x0028'1201,
    greenPalette = 0x0028'1202,
    bluePalette = 0x0028'1203,
    modalityTableSequence = 0x0028'3000,
    tableDescriptor = 0x0028'3002,
    tableData = 0x0028'3006,
    voiTableSequence = 0x0028'3010,
    pixelMeasuresSequence = 0x0028'9110,
    frameWindowSequence = 0x0028'9132,
    valueTransformationSequence = 0x0028'9145,
    pixelPropertiesSequence = 0x0028'9443,
    segmentationType = 0x0062'0001,
    segmentSequence = 0x0062'0002,
    segmentNumber = 0x0062'0004,
    segmentLabel = 0x0062'0005,
    segmentIdentificationSequence = 0x0062'000a,
    referencedSegment = 0x0062'000b,
    segmentColour = 0x0062'000d,
    highestFraction = 0x0062'000e,
    imagePlanePixelSpacing = 0x3002'0011,
    gridFrameOffsets = 0x3004'000c,
    doseGridScaling = 0x3004'000e,
    sharedGroupsSequence = 0x5200'9229,
    perFrameGroupsSequence = 0x5200'9230,
    floatPixelData = 0x7fe0'0008,
    doublePixelData = 0x7fe0'0009,
    pixelData = 0x7fe0'0010,
    item = 0xfffe'e000,
    itemEnd = 0xfffe'e00d,
    sequenceEnd = 0xfffe'e0dd,
};

/// No real file has more, and each takes memory to describe.
constexpr std::int64_t mostFrames = 1 << 17;

/// Values as stored, but with binary numbers least significant byte first.
struct Attributes {
    std::map<Tag, std::string> values;
    std::map<Tag, std::vector<Attributes>> lists;  ///< The sequences of regions, lookup tables and segments.

    /// Without its padding. Empty if absent.
    std::string_view text(Tag tag) const;

    /// Decimal strings. None if one of them is not a finite number.
    std::vector<double> numbers(Tag tag) const;
    std::optional<double> number(Tag tag) const;

    std::vector<std::uint16_t> words(Tag tag) const;
    std::optional<int> word(Tag tag) const;

    /// A binary number of 64 bits, if it is finite.
    std::optional<double> binaryDouble(Tag tag) const;

    std::span<const Attributes> items(Tag tag) const;
};

/// What comes before an element's value.
struct Element {
    static constexpr std::int64_t undefinedLength = 0xffff'ffff;

    Tag tag;
    std::string representation;  ///< Two letters, or none in the implicit encoding.
    std::int64_t length;
};

/// A file, parsed up to its pixels.
class File {
public:
    /// `input` is at its first byte. It and `options` outlive this.
    File(Input& input, const ReadOptions& options);

    /// With the functional groups that all frames share merged in.
    const Attributes& attributes() const { return attributes_; }

    /// The functional groups of each frame, if it is an enhanced file.
    const std::vector<Attributes>& frameAttributes() const { return frameAttributes_; }

    std::endian order() const { return encoding_.order; }

    /// Nothing in a file that is not an image.
    const std::optional<Element>& pixels() const { return pixels_; }

    /// The pixels are compressed, and come in fragments.
    bool isEncapsulated() const { return pixels_ && pixels_->length == Element::undefinedLength; }
    bool isRunLengthEncoded() const {
        return isEncapsulated() && attributes_.text(Tag::transferSyntax) == "1.2.840.10008.1.2.5";
    }

    /// It stands at the value of `pixels`.
    Unpacker& stream() { return *stream_; }  // NOLINT(bugprone-unchecked-optional-access): the constructor sets it.

    /// The next piece of encapsulated pixel data, or nothing after the last.
    std::optional<std::string> nextFragment();

private:
    struct Encoding {
        bool explicitRepresentation = true;
        std::endian order = std::endian::little;
    };

    void readMetaInformation(Input& input, const ReadOptions& options);
    std::optional<Element> nextElement(Encoding encoding);
    Element requireElement(Encoding encoding);

    /// Refuses an element, other than the pixels, that ends too far into a deflated file.
    void checkSurplus(const Element& element) const;

    // What is worth keeping goes to `into`, unless it is null.
    void readValue(const Element& element, Encoding encoding, Attributes* into, int depth);
    void readSequence(const Element& sequence, Encoding encoding, Attributes* into, int depth);
    void readItem(const Element& item, Encoding encoding, Attributes* into, int depth);

    std::optional<Unpacker> stream_;
    bool deflated_ = false;
    Encoding encoding_;
    Attributes attributes_;
    std::vector<Attributes> frameAttributes_;
    std::int64_t listedItems_ = 0;
    std::optional<Element> pixels_;
};

}  // namespace cuscope::io::dicom
