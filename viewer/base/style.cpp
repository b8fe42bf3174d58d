#include "viewer/base/style.hpp"

#include <cuscope/error.hpp>

#include "interop/src/text.hpp"
#include "kernels/src/tone.hpp"
#include "viewer/base/action.hpp"

namespace cuscope::viewer {
namespace {

std::vector<SettingRow> makeTable() {
    const auto toggle = [](std::string_view key, std::string_view title) { return SettingRow{key, title, 1, {0, 1}}; };
    const auto visible = [&](std::string_view key) { return toggle(key, "Shown"); };
    const auto opacity = [](std::string_view key, double usual) { return SettingRow{key, "Opacity", usual, {0, 1}}; };
    const auto choice = [](std::string_view key, std::string_view title, std::vector<std::string_view> words) {
        return SettingRow{.key = key, .title = title, .words = std::move(words)};
    };
    const auto colour = [&](std::string_view key) {
        return choice(key, "Colour", {"auto", "white", "black", "red", "green", "blue", "yellow", "magenta", "cyan"});
    };
    const auto colormap = [&](std::string_view key, std::string_view usual) {
        std::vector<std::string_view> names = colormapNames();
        std::ranges::rotate(names, std::ranges::find(names, usual));
        return choice(key, "Colours", names);
    };
    // clang-format off
    return {
        visible("heat.visible"), opacity("heat.opacity", 0.5), colormap("heat.colormap", "inferno"),
        {"heat.low", "From"}, {"heat.high", "To"}, {"heat.index", "Map", 0, {0, 0x1p36}},
        visible("masks.visible"), opacity("masks.opacity", 0.45), colour("masks.color"),
        visible("vectors.visible"), opacity("vectors.opacity", 1), colour("vectors.color"),
        choice("vectors.mode", "As", {"arrows", "wheel", "magnitude"}), colormap("vectors.colormap", "viridis"),
        {"vectors.scale", "Scale"},
        visible("boxes.visible"), opacity("boxes.opacity", 1), colour("boxes.color"), toggle("boxes.captions", "Captions"),
        {"scores.threshold", "Threshold"},
        visible("keypoints.visible"), opacity("keypoints.opacity", 1), colour("keypoints.color"),
        {"keypoints.threshold", "Confidence", 0},
        visible("lines.visible"), opacity("lines.opacity", 1), colour("lines.color"),
        colour("points.color"), {"points.column", "Column", {}, {0, 0x1p20}},
        choice("mesh.shading", "Shading", {"smooth", "flat", "wireframe", "points"}),
        {"grid.width", "Grid", 0, {0, 0x1p36}}, {"grid.height", "Grid height", {}, {0, 0x1p36}},
        choice("numbers.notation", "Numbers", {notationNames.begin(), notationNames.end()}),
    };
    // clang-format on
}

}  // namespace

std::span<const SettingRow> settingTable() {
    static const auto& table = *new std::vector(makeTable());  // A recording is still written while the program exits.
    return table;
}

const SettingRow& settingNamed(std::string_view key) {
    const std::span<const SettingRow> table = settingTable();
    if (const auto row = std::ranges::find(table, key, &SettingRow::key); row != table.end()) return *row;
    std::vector<std::string_view> keys;
    for (const SettingRow& row : table) keys.push_back(row.key);
    return table[choiceOf<std::size_t>(key, keys)];
}

void Style::set(std::string_view key, Setting value) {
    const SettingRow& row = settingNamed(key);
    const std::string given = std::visit([](const auto& each) { return concat(each); }, value);
    try {
        const double* number = std::get_if<double>(&value);
        if (!row.words.empty()) {
            choiceOf<int>(given, row.words);
        } else if (number == nullptr || !(*number >= row.limits.lo && *number <= row.limits.hi)) {
            const bool isLimited = row.limits.hi < SettingRow{}.limits.hi;
            throw InputError(concat('"', given, "\" is not a number",
                                    isLimited ? concat(" from ", row.limits.lo, " to ", row.limits.hi) : ""));
        }
    } catch (const InputError& error) {
        throw InputError(concat(key, ": ", error.what()));
    }
    settings_.insert_or_assign(std::string(key), std::move(value));
}

Style Style::over(const Style& other) const {
    Style both = *this;
    both.settings_.insert(other.settings_.begin(), other.settings_.end());
    return both;
}

std::optional<double> Style::number(std::string_view key) const {
    const auto found = settings_.find(key);
    return found != settings_.end() ? std::get<double>(found->second) : settingNamed(key).usual;
}

std::string_view Style::word(std::string_view key) const {
    const std::vector<std::string_view>& words = settingNamed(key).words;
    const auto found = settings_.find(key);
    return found != settings_.end() ? *std::ranges::find(words, std::get<std::string>(found->second)) : words.front();
}

}  // namespace cuscope::viewer
