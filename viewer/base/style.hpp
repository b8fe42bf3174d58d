#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace cuscope::viewer {

/// How the probe and the cells write an element: as its value, or as it is stored.
enum class Notation { decimal, hex, bits };
constexpr std::array<std::string_view, 3> notationNames{"decimal", "hex", "bits"};

/// A number, or a word. A switch is 0 or 1.
using Setting = std::variant<double, std::string>;

/// One thing that can be set about a layer, such as "heat.opacity".
struct SettingRow {
    std::string_view key;
    std::string_view title;         ///< In the panel.
    std::optional<double> usual{};  ///< Without one, it follows from the data.
    Range limits{-1e300, 1e300};
    std::vector<std::string_view> words{};  ///< If it is a choice. The first is the usual one.
};

std::span<const SettingRow> settingTable();

/// Throws an InputError that lists the keys, if this is none of them.
const SettingRow& settingNamed(std::string_view key);

/// How the layers look, as far as someone has chosen that.
class Style {
public:
    using Settings = std::map<std::string, Setting, std::less<>>;

    /// Throws an InputError that says what the key accepts.
    void set(std::string_view key, Setting value);

    /// This style, and where it says nothing, the other.
    Style over(const Style& other) const;

    bool has(std::string_view key) const { return settings_.contains(key); }
    std::optional<double> number(std::string_view key) const;
    bool isOn(std::string_view key) const { return number(key).value_or(0) != 0; }
    std::string_view word(std::string_view key) const;

    const Settings& settings() const { return settings_; }

    friend bool operator==(const Style&, const Style&) = default;

private:
    Settings settings_;
};

}  // namespace cuscope::viewer
