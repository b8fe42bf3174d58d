#include "tests/viewer/io/expectations.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <string>

#include "interop/src/element.hpp"
#include "interop/src/view_rules.hpp"
#include "tests/support/catch.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

/// Every place in the header and near the end, and some between.
std::size_t nextPlace(std::size_t place, std::size_t size) {
    return place + (place < 400 || place + 64 > size ? 1 : 7);
}

void requireCutsRefused(std::string_view file, const std::filesystem::path& name, std::size_t shortest) {
    for (std::size_t length = shortest; length < file.size(); length = nextPlace(length, file.size())) {
        CAPTURE(length, file.size());
        REQUIRE_THROWS_WITH(io::readBytes(file.substr(0, length), name), mentions("truncated"));
    }
}

void requirePartsOrErrors(std::string_view file, const std::filesystem::path& name) {
    const io::Listing listing = io::listBytes(file, name, {.sizeLimit = 1 << 16});
    for (const io::PartEntry& entry : listing.entries) {
        Part part;
        try {
            part = entry.read();
        } catch (const Error& error) {
            REQUIRE(std::string_view(error.what()).find('\n') == std::string_view::npos);
            continue;
        }
        REQUIRE((!elementsOf(part).empty() || part.kind() == Kind::points || listing.isContainer));
    }
}

void requireDamageSurvived(std::string_view file, const std::filesystem::path& name) {
    for (std::size_t place = 0; place < file.size(); place = nextPlace(place, file.size())) {
        for (const int flipped : {0x01, 0xff}) {
            CAPTURE(place, flipped);
            std::string damaged(file);
            damaged[place] = static_cast<char>(damaged[place] ^ flipped);
            requirePartsOrErrors(damaged, name);
        }
    }
}

}  // namespace

Samples samplesOf(const View& view) {
    validate(view);
    Samples samples;
    for (std::int64_t z = 0; z < view.size.z; ++z) {
        for (std::int64_t y = 0; y < view.size.y; ++y) {
            for (std::int64_t x = 0; x < view.size.x; ++x) {
                for (int c = 0; c < view.channels; ++c)
                    samples.push_back(loadDouble(view.type, view.address(x, y, z, c)));
            }
        }
    }
    return samples;
}

Samples elementsOf(const Part& part) {
    validate(part.tensor);
    validate(part.axes, part.tensor);
    const Type type = part.tensor.type;
    Samples elements;
    for (std::int64_t i = 0; i < elementCount(part.tensor); ++i) {
        const auto* element = static_cast<const char*>(addressOf(part.tensor, unravel(i, part.tensor.shape)));
        elements.push_back(loadDouble(type, element));
        if (isComplex(type)) elements.push_back(loadDouble(type, element + sizeOf(type) / 2));
    }
    return elements;
}

std::string layoutOf(const Part& part) { return part.axes.text() + ' ' + shapeText(part.tensor); }

Keys keysOf(const io::Listing& listing) {
    Keys keys;
    for (const io::PartEntry& entry : listing.entries) keys.push_back(entry.key);
    return keys;
}

Part partAt(const io::Listing& listing, std::string_view key) {
    const auto entry = std::ranges::find(listing.entries, key, &io::PartEntry::key);
    if (entry == listing.entries.end()) FAIL("there is no entry " << key);
    return entry->read();
}

Samples coloursOf(const Part& cloud) { return cloud.colours ? samplesOf(cloud.colours->view()) : Samples{}; }

void requireCutsSurvived(std::string_view file, const std::filesystem::path& name) {
    for (std::size_t length = 0; length < file.size(); length = nextPlace(length, file.size())) {
        CAPTURE(length, file.size());
        requirePartsOrErrors(file.substr(0, length), name);
    }
}

void requireRobustReading(std::string_view file, const std::filesystem::path& name, std::size_t shortestCut,
                          std::size_t optionalEnd) {
    const auto readFirst = [&](std::string_view bytes, const io::ReadOptions& options = {}) {
        return io::listBytes(bytes, name, options).entries.front().read();
    };
    const Part whole = readFirst(file);
    REQUIRE(elementsOf(readFirst(std::string(file) + "\nsome trailing bytes")) == elementsOf(whole));
    REQUIRE_THROWS_WITH(readFirst(file, {.sizeLimit = packedBytes(whole.tensor) - 1}), mentions("--size-limit"));
    requireCutsRefused(file.substr(0, file.size() - optionalEnd), name, shortestCut);
    requireDamageSurvived(file, name);
}

}  // namespace cuscope::test
