#include "viewer/io/formats/dicom_attributes.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

using namespace std::string_view_literals;

constexpr std::int64_t preambleBytes = 128;
constexpr std::string_view magic = "DICM";

bool hasPreamble(std::string_view head) {
    return head.size() > preambleBytes && head.substr(preambleBytes).starts_with(magic);
}

}  // namespace

bool startsAsDicom(std::string_view head) {
    // An old file has no preamble, and starts with one of a few tags.
    constexpr std::array firstTags{"\2\0\0\0UL"sv,   "\2\0\1\0OB"sv,   "\x08\0\0\0"sv,
                                   "\x08\0\x05\0"sv, "\x08\0\x08\0"sv, "\x08\0\x16\0"sv};
    return hasPreamble(head) ||
           std::ranges::any_of(firstTags, [&](std::string_view tag) { return head.starts_with(tag); });
}

namespace dicom {
namespace {

constexpr std::string_view format = "DICOM";
constexpr int deepestNesting = 32;

std::uint32_t groupOf(Tag tag) { return static_cast<std::uint32_t>(tag) >> 16; }

bool isRepresentation(std::string_view letters) {
    return letters.size() == 2 && std::ranges::all_of(letters, [](char c) { return c >= 'A' && c <= 'Z'; });
}

bool hasLongLength(std::string_view representation) {
    return "OB OD OF OL OV OW SQ SV UC UN UR UT UV"sv.find(representation) != std::string_view::npos;
}

/// The bytes of each binary number in a value, or 1 for text.
std::size_t numberBytes(std::string_view representation) {
    if (representation == "US" || representation == "SS" || representation == "OW") return 2;
    if (representation == "UL") return 4;
    return representation == "FD" ? 8 : 1;
}

/// The sequences whose contents describe the frames. Any other, such as an icon, describes something else.
bool describesFrames(Tag tag) {
    constexpr std::array sequences{
        Tag::sharedGroupsSequence,        Tag::perFrameGroupsSequence,       Tag::pixelMeasuresSequence,
        Tag::planePositionSequence,       Tag::planeOrientationSequence,     Tag::frameWindowSequence,
        Tag::valueTransformationSequence, Tag::frameContentSequence,         Tag::echoSequence,
        Tag::pixelPropertiesSequence,     Tag::segmentIdentificationSequence};
    return std::ranges::count(sequences, tag) > 0;
}

/// The sequences whose items are kept apart.
bool isList(Tag tag) {
    constexpr std::array sequences{Tag::ultrasoundRegionSequence, Tag::modalityTableSequence, Tag::voiTableSequence,
                                   Tag::segmentSequence};
    return std::ranges::count(sequences, tag) > 0;
}

/// Short values are parsed again for each frame. A table may have 65,536 words.
std::int64_t longestKeptValue(Tag tag) {
    constexpr std::array tables{Tag::redPalette, Tag::greenPalette,    Tag::bluePalette,
                                Tag::tableData,  Tag::frameTimeVector, Tag::gridFrameOffsets};
    return std::ranges::count(tables, tag) > 0 ? 1 << 17 : 1 << 8;
}

bool isKept(const Element& element) {
    constexpr std::array<std::uint32_t, 8> groups{0x0002, 0x0008, 0x0018, 0x0020, 0x0028, 0x0062, 0x3002, 0x3004};
    return element.length <= longestKeptValue(element.tag) && std::ranges::count(groups, groupOf(element.tag)) > 0;
}

/// The first bytes of the next element.
std::string peekElement(Input& input) {
    const std::int64_t start = input.position();
    std::string bytes = input.text(6);
    input.seek(start);
    return bytes;
}

}  // namespace

std::string_view Attributes::text(Tag tag) const {
    const auto found = values.find(tag);
    return found == values.end() ? std::string_view() : trimmed(found->second);
}

std::vector<double> Attributes::numbers(Tag tag) const {
    std::vector<double> all = parseNumbers(text(tag), "\\ ");
    if (!std::ranges::all_of(all, [](double value) { return std::isfinite(value); })) all.clear();
    return all;
}

std::optional<double> Attributes::number(Tag tag) const {
    const std::vector<double> all = numbers(tag);
    return all.empty() ? std::nullopt : std::optional(all.front());
}

std::vector<std::uint16_t> Attributes::words(Tag tag) const {
    const auto found = values.find(tag);
    const std::string_view bytes = found == values.end() ? std::string_view() : found->second;
    std::vector<std::uint16_t> all;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        all.push_back(static_cast<std::uint16_t>(unsignedOf(bytes.substr(i, 2))));
    }
    return all;
}

std::optional<int> Attributes::word(Tag tag) const {
    const std::vector<std::uint16_t> all = words(tag);
    return all.empty() ? std::nullopt : std::optional<int>(all.front());
}

std::optional<double> Attributes::binaryDouble(Tag tag) const {
    const std::vector<std::uint16_t> all = words(tag);
    if (all.size() != 4) return std::nullopt;
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < all.size(); ++i) bits |= std::uint64_t{all[i]} << 16 * i;
    const auto value = std::bit_cast<double>(bits);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::span<const Attributes> Attributes::items(Tag tag) const {
    const auto found = lists.find(tag);
    return found == lists.end() ? std::span<const Attributes>() : found->second;
}

File::File(Input& input, const ReadOptions& options) {
    readMetaInformation(input, options);
    const std::string_view syntax = attributes_.text(Tag::transferSyntax);
    deflated_ = syntax == "1.2.840.10008.1.2.1.99";
    if (syntax == "1.2.840.10008.1.2.2") encoding_.order = std::endian::big;
    // Files are met that name one encoding and use the other, or name none.
    if (!deflated_) encoding_.explicitRepresentation = isRepresentation(peekElement(input).substr(4));
    stream_.emplace(input, deflated_ ? Compression::bareDeflate : Compression::none, options);

    while (const std::optional<Element> element = nextElement(encoding_)) {
        if (element->tag == Tag::pixelData || element->tag == Tag::floatPixelData ||
            element->tag == Tag::doublePixelData) {
            pixels_ = element;
            if (deflated_ && isEncapsulated()) throwDamaged(format, "its pixels are compressed twice");
            return;
        }
        readValue(*element, encoding_, &attributes_, 0);
    }
}

void File::readMetaInformation(Input& input, const ReadOptions& options) {
    const std::int64_t headBytes = preambleBytes + std::ssize(magic);
    const std::string head = input.text(std::min(input.size(), headBytes));
    if (!startsAsDicom(head)) {
        if (input.size() < headBytes) throwTruncated();
        throw InputError("unknown format: it is named as DICOM, but does not start as such");
    }
    input.seek(hasPreamble(head) ? headBytes : 0);
    stream_.emplace(input, Compression::none, options);
    for (std::string next = peekElement(input); next.starts_with("\2\0"sv); next = peekElement(input)) {
        const Encoding encoding{isRepresentation(next.substr(4))};
        readValue(requireElement(encoding), encoding, &attributes_, 0);
    }
}

std::optional<Element> File::nextElement(Encoding encoding) {
    std::array<char, 8> buffer;
    const std::int64_t got = stream_->readSome(buffer.data(), std::ssize(buffer));
    if (got == 0) return std::nullopt;
    if (got < std::ssize(buffer)) throwTruncated();
    const std::string_view bytes(buffer.data(), buffer.size());
    const auto numberAt = [&](int at, int size) {
        return static_cast<std::uint32_t>(unsignedOf(bytes.substr(at, size), encoding.order));
    };

    Element element{static_cast<Tag>(numberAt(0, 2) << 16 | numberAt(2, 2)), "", numberAt(4, 4)};
    if (encoding.explicitRepresentation && groupOf(element.tag) != groupOf(Tag::item) &&
        isRepresentation(bytes.substr(4, 2))) {
        element.representation = bytes.substr(4, 2);
        element.length = hasLongLength(element.representation)
                             ? static_cast<std::uint32_t>(unsignedOf(stream_->text(4), encoding.order))
                             : numberAt(6, 2);
    }
    return element;
}

Element File::requireElement(Encoding encoding) {
    std::optional<Element> element = nextElement(encoding);
    if (!element) throwTruncated();
    return *element;
}

void File::checkSurplus(const Element& element) const {
    const std::int64_t length = element.length == Element::undefinedLength ? 0 : element.length;
    if (deflated_ && stream_->position() + length > mostSurplus) {
        throwDamaged(format, "it expands to over 16 MiB before its pixels");
    }
}

void File::readValue(const Element& element, Encoding encoding, Attributes* into, int depth) {
    if (element.tag == Tag{}) throwDamaged(format, "it has zeros where an element should be");
    checkSurplus(element);
    const bool wanted = into != nullptr && (describesFrames(element.tag) || isList(element.tag));
    if (wanted || element.length == Element::undefinedLength) {
        // A sequence of unknown representation is in the default encoding, whatever the file's.
        if (element.representation == "UN") encoding = {false, std::endian::little};
        readSequence(element, encoding, wanted ? into : nullptr, depth + 1);
    } else if (into != nullptr && isKept(element)) {
        std::string& value = into->values[element.tag] = stream_->text(element.length);
        const std::size_t width = encoding.order == std::endian::big ? numberBytes(element.representation) : 1;
        for (std::size_t i = 0; width > 1 && i + width <= value.size(); i += width) {
            std::ranges::reverse(std::span(value).subspan(i, width));
        }
    } else {
        stream_->skip(element.length);
    }
}

void File::readSequence(const Element& sequence, Encoding encoding, Attributes* into, int depth) {
    if (depth > deepestNesting) throwDamaged(format, "its sequences nest too deeply");
    const bool perFrame = sequence.tag == Tag::perFrameGroupsSequence && depth == 1;
    const std::int64_t end = stream_->position() + sequence.length;
    while (stream_->position() < end) {
        const Element item = requireElement(encoding);
        if (item.tag == Tag::sequenceEnd) return;
        if (item.tag != Tag::item) throwDamaged(format, "a sequence holds something other than items");
        if (std::ssize(frameAttributes_) > mostFrames) throwDamaged(format, "it describes too many frames");
        Attributes* target = perFrame ? &frameAttributes_.emplace_back() : into;
        if (into != nullptr && isList(sequence.tag)) {
            if (++listedItems_ > 2 * mostFrames) throwDamaged(format, "its sequences have too many items");
            target = &into->lists[sequence.tag].emplace_back();
        }
        readItem(item, encoding, target, depth);
    }
}

void File::readItem(const Element& item, Encoding encoding, Attributes* into, int depth) {
    checkSurplus(item);
    if (into == nullptr && item.length != Element::undefinedLength) return stream_->skip(item.length);
    const std::int64_t end = stream_->position() + item.length;
    while (stream_->position() < end) {
        const Element element = requireElement(encoding);
        if (element.tag == Tag::itemEnd) return;
        readValue(element, encoding, into, depth);
    }
}

std::optional<std::string> File::nextFragment() {
    const Element item = requireElement(encoding_);
    if (item.tag == Tag::sequenceEnd) return std::nullopt;
    if (item.tag != Tag::item) throwDamaged(format, "its pixel data holds something other than fragments");
    return stream_->text(item.length);
}

}  // namespace dicom
}  // namespace cuscope::io
