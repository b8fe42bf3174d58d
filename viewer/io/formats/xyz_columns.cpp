#include "viewer/io/formats/xyz_columns.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>

#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

using Words = std::vector<std::string>;

constexpr std::array<Role, 3> coordinates{Role::x, Role::y, Role::z};
constexpr std::array<Role, 3> colours{Role::red, Role::green, Role::blue};

/// Micrometres are there with the micro sign in UTF-8 and in Latin-1, and with the Greek letter.
constexpr std::string_view units =
    "m mm cm km um nm \xc2\xb5m \xb5m \xce\xbcm ft px meter meters metre metres micron microns feet pixel pixels deg";
constexpr std::string_view positionWords =
    "pos position point points coord coords coordinate coordinates location loc centroid center centre in";

bool isOneOf(std::string_view word, std::string_view list) { return std::ranges::count(split(list), word) > 0; }

std::string_view withoutBracket(std::string_view name) { return trimmed(name.substr(0, name.find_first_of("(["))); }

Words wordsOf(std::string_view name) {
    const std::string lower = lowerCase(name);
    const std::vector<std::string_view> words = split(lower, " \n_-.:/#()[]");
    return {words.begin(), words.end()};
}

/// "0", "1" or "2", as one of three roles.
Role roleNumbered(std::string_view word, const std::array<Role, 3>& roles) {
    const std::size_t index = parseNumber<std::size_t>(word).value_or(roles.size());
    return index < roles.size() ? roles[index] : Role::none;
}

/// A coordinate's letter, alone or joined to a unit or a word for position, as in "xmm" or "posx".
Role roleOfLetter(std::string_view word) {
    const auto adornsLetter = [](std::string_view rest) {
        return rest.empty() || isOneOf(rest, units) || isOneOf(rest, positionWords);
    };
    for (int axis = 0; axis < 3; ++axis) {
        const char letter = "xyz"[axis];
        if (word.starts_with(letter) && adornsLetter(word.substr(1))) return coordinates[axis];
        if (word.ends_with(letter) && isOneOf(word.substr(0, word.size() - 1), positionWords)) return coordinates[axis];
    }
    return Role::none;
}

Field columnNamed(std::string_view name) {
    if (const Field plain = namedField(withoutBracket(name)); plain.role != Role::none) return plain;
    Words words = wordsOf(withoutBracket(name));
    // ParaView numbers the components of each array.
    if (words.size() == 2 && isOneOf(words[0], "points coordinates")) {
        if (const Role role = roleNumbered(words[1], coordinates); role != Role::none) return {.role = role, .rank = 1};
    }
    if (words.size() == 2 && isOneOf(words[0], "rgb rgba color colors colour colours")) {
        return {.role = roleNumbered(words[1], colours), .rank = 1};
    }

    std::erase_if(words, [](const std::string& word) { return isOneOf(word, units) || isOneOf(word, positionWords); });
    if (words.size() != 1) return {};
    const std::string& word = words.front();
    if (const Role role = roleOfLetter(word); role != Role::none) return {.role = role, .rank = 1};
    constexpr std::array<std::string_view, 3> geographic{"east lon long lng longitude", "north lat latitude",
                                                         "up alt altitude elev ele"};
    constexpr std::array<std::string_view, 3> cloudCompareFractions{"rf", "gf", "bf"};
    for (int i = 0; i < 3; ++i) {
        if (isOneOf(word, geographic[i])) return {.role = coordinates[i], .rank = 3};
        if (word == cloudCompareFractions[i]) return {.role = colours[i], .rank = 1};
    }
    Field field = namedField(word);
    ++field.rank;
    return field;
}

/// napari and scikit-image number an array's axes, of which x is the last.
void nameArrayAxes(const std::vector<std::string_view>& names, std::vector<Field>& columns) {
    std::map<int, std::size_t, std::greater<>> columnOfAxis;
    for (std::size_t column = 0; column < names.size(); ++column) {
        const Words words = wordsOf(names[column]);
        if (words.size() != 2 || !isOneOf(words[0], "axis centroid")) continue;
        if (const auto axis = parseNumber<int>(words[1])) columnOfAxis.emplace(*axis, column);
    }
    std::size_t next = 0;
    for (const auto& [axis, column] : columnOfAxis) {
        if (next < coordinates.size()) columns[column] = {.role = coordinates[next++], .rank = 1};
    }
}

/// The first three names that differ only in the words x, y and z, as tip_x, tip_y and tip_z do.
void nameFirstVector(const std::vector<std::string_view>& names, std::vector<Field>& columns) {
    std::map<Words, std::array<std::optional<std::size_t>, 3>> vectors;
    for (std::size_t column = 0; column < names.size(); ++column) {
        Words words = wordsOf(names[column]);
        const auto letter = std::ranges::find_if(words, [](const std::string& word) { return isOneOf(word, "x y z"); });
        if (letter == words.end()) continue;
        const int axis = letter->front() - 'x';
        words.erase(letter);
        const auto isDirection = [](const std::string& word) {
            return isOneOf(word, "n normal normals v vel velocity");
        };
        if (std::ranges::any_of(words, isDirection)) continue;
        auto& components = vectors[words];
        components[axis] = column;
        if (std::ranges::count(components, std::optional<std::size_t>()) > 0) continue;
        for (int i = 0; i < 3; ++i) columns[components[i].value_or(0)] = {.role = coordinates[i], .rank = -1};
        return;
    }
}

}  // namespace

std::vector<std::string_view> namesIn(const Row& header) {
    std::vector<std::string_view> names = header.cells();
    if (header.separator() == ' ') std::erase_if(names, [](auto name) { return withoutBracket(name).empty(); });
    return names;
}

std::vector<Field> columnsNamed(const std::vector<std::string_view>& names) {
    std::vector<Field> columns(names.size());
    std::ranges::transform(names, columns.begin(), columnNamed);
    nameArrayAxes(names, columns);
    const auto has = [&](Role role) { return std::ranges::count(columns, role, &Field::role) > 0; };
    if (!has(Role::x) || !has(Role::y)) nameFirstVector(names, columns);
    dropUnusableRoles(columns);
    return columns;
}

bool isIndexName(std::string_view name) {
    const Words words = wordsOf(name);
    if (words.empty() || words.front() == "unnamed") return true;
    return isOneOf(words.back(), "id index idx no nr number row fid objectid pointid name label point");
}

}  // namespace cuscope::io
