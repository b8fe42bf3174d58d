#pragma once

#include <cuscope/error.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace cuscope::viewer {

/// A named change of state, with its arguments. Keys, the mouse, the panel, flags and both languages' calls all
/// become actions. The tables in `session/*_actions.cpp` have the names.
class Action {
public:
    Action() = default;

    /// Each argument is a number, a text, or a vector of either.
    template <class... Arguments>
    explicit Action(std::string name, const Arguments&... arguments) : name_(std::move(name)) {
        (add(arguments), ...);
    }

    /// The same action with one more argument.
    template <class Argument>
    Action with(const Argument& argument) const {
        Action longer = *this;
        longer.add(argument);
        return longer;
    }

    const std::string& name() const { return name_; }
    std::size_t size() const { return arguments_.size(); }
    const std::variant<double, std::string>& argument(std::size_t i) const { return arguments_.at(i); }
    double number(std::size_t i = 0) const { return std::get<double>(arguments_.at(i)); }
    float real(std::size_t i = 0) const { return static_cast<float>(std::clamp(number(i), -1e30, 1e30)); }
    std::int64_t integer(std::size_t i = 0) const {
        return static_cast<std::int64_t>(std::clamp(number(i), -0x1p53, 0x1p53));
    }
    const std::string& text(std::size_t i = 0) const { return std::get<std::string>(arguments_.at(i)); }

private:
    template <class Argument>
    void add(const Argument& argument) {
        if constexpr (std::is_arithmetic_v<Argument>) {
            arguments_.emplace_back(static_cast<double>(argument));
        } else if constexpr (std::is_convertible_v<Argument, std::string_view>) {
            arguments_.emplace_back(std::string(argument));
        } else {
            for (const auto& each : argument) add(each);
        }
    }

    std::string name_;
    std::vector<std::variant<double, std::string>> arguments_;
};

/// The enumerator at the place of `word` among `names`. Throws an InputError that lists them if it is not there.
template <class Enum>
Enum choiceOf(std::string_view word, std::span<const std::string_view> names) {
    std::string accepted;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == word) return static_cast<Enum>(i);
        accepted.append(i == 0 ? "" : ", ").append(names[i]);
    }
    throw InputError('"' + std::string(word) + "\" is not one of " + accepted);
}

/// The inverse of `choiceOf`.
template <class Enum>
std::string_view wordFor(Enum choice, std::span<const std::string_view> names) {
    return names[static_cast<std::size_t>(choice)];
}

}  // namespace cuscope::viewer
