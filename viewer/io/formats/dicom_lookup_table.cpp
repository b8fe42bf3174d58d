#include "viewer/io/formats/dicom_lookup_table.hpp"

#include <bit>
#include <cmath>
#include <span>

#include "viewer/io/raster.hpp"

namespace cuscope::io::dicom {
namespace {

/// The values between the table's flat ends. A ramp may be a small part of its 65,536 entries.
Range rampOf(const LookupTable& table) {
    const std::vector<std::uint16_t>& entries = table.entries;
    std::size_t low = 0;
    std::size_t high = entries.size() - 1;
    while (low < high && entries[low + 1] == entries.front()) ++low;
    while (high > low && entries[high - 1] == entries.back()) --high;
    return {table.first + static_cast<double>(low), table.first + static_cast<double>(std::max(high, low + 1))};
}

/// The entry that is white. Files are met that declare 16 bits and use 12, and the other way round.
std::uint32_t whiteOf(const LookupTable& table) {
    const int used = static_cast<int>(std::bit_width(std::ranges::max(table.entries)));
    const bool plausible = table.bits >= used && table.bits < used + 4;
    return (1U << std::clamp(plausible ? table.bits : used, 1, 16)) - 1;
}

}  // namespace

std::optional<LookupTable> LookupTable::of(const Attributes& attributes, Tag descriptor, Tag data, bool signedValues) {
    const std::vector<std::uint16_t> numbers = attributes.words(descriptor);
    if (numbers.size() != 3) return std::nullopt;
    const std::size_t count = numbers[0] == 0 ? 1 << 16 : numbers[0];
    LookupTable table{signedValues ? static_cast<std::int16_t>(numbers[1]) : numbers[1], numbers[2],
                      attributes.words(data)};
    if (table.entries.size() < count && table.bits == 8) {  // Two to a word.
        std::vector<std::uint16_t> bytes;
        for (const std::uint16_t word : table.entries) {
            bytes.push_back(word & 0xff);
            bytes.push_back(word >> 8);
        }
        table.entries = std::move(bytes);
    }
    if (table.entries.size() < count) return std::nullopt;
    table.entries.resize(count);
    return table;
}

void applyVoiTable(Part& part, const File& file, const PixelFormat& format, std::size_t frame, const Rescale& rescale) {
    std::span<const Attributes> items;
    if (frame < file.frameAttributes().size()) items = file.frameAttributes()[frame].items(Tag::voiTableSequence);
    if (items.empty()) items = file.attributes().items(Tag::voiTableSequence);
    if (items.empty() || items.front().values.empty() || format.decoded.channels > 1) return;

    const bool signedSamples = !format.hasModalityTable && file.attributes().word(Tag::pixelRepresentation) == 1;
    const std::optional<LookupTable> table =
        LookupTable::of(items.front(), Tag::tableDescriptor, Tag::tableData,
                        signedSamples || rescale.slope < 0 || rescale.intercept < 0);
    if (!table) return addNote(part, "its VOI lookup table is damaged, and is not used");

    const Range range = rampOf(*table);
    const std::uint32_t white = whiteOf(*table);
    for (int i = 0; i < 256; ++i) {
        const std::uint32_t grey =
            scaleToByte(table->at(std::round(range.lo + (range.hi - range.lo) * i / 255)), white);
        part.lookupTable.push_back(0xff00'0000 | 0x01'0101 * (part.inverted ? 255 - grey : grey));
    }
    part.range = range;
    part.inverted = false;  // MONOCHROME1 inverts what the table gives, and not what it is given.
}

}  // namespace cuscope::io::dicom
