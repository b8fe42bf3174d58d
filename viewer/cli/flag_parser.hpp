#pragma once

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <sstream>
#include <string>
#include <vector>

namespace cuscope::viewer {

/// The words that a flag takes, and what each means.
template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

template <class T>
Choices<T> inOrder(std::span<const std::string_view> names) {
    Choices<T> choices;
    for (std::size_t i = 0; i < names.size(); ++i) choices.emplace_back(names[i], static_cast<T>(i));
    return choices;
}

/// Between `fewest` and `most` numbers, or an error that shows the `form` expected.
template <class T>
std::vector<T> numbersIn(const std::string& text, char separator, std::size_t fewest, std::size_t most,
                         const char* form) {
    std::vector<T> numbers;
    std::istringstream stream(text + separator);
    T number{};
    for (char next = 0; stream >> number >> next && next == separator;) {
        numbers.push_back(number);
        if (stream.peek() == EOF && numbers.size() >= fewest && numbers.size() <= most) return numbers;
    }
    throw InputError(fmt::format("\"{}\" is not {}", text, form));
}

template <class T>
T numberIn(const std::string& text, T least, T most) {
    const std::string form = fmt::format("a number from {} to {}", least, most);
    const T number = numbersIn<T>(text, ',', 1, 1, form.c_str()).front();
    if (number < least || number > most) throw InputError(fmt::format("\"{}\" is not {}", text, form));
    return number;
}

/// A number, which may have a fraction, and any unit. A kilobyte is 1024 bytes.
inline std::int64_t bytesIn(const std::string& text) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
    std::string unit = "1" + text.substr(end);
    double count = 0;
    std::istringstream number(text.substr(0, end));
    const bool valid = number >> count && number.eof() && CLI::AsSizeValue(false)(unit).empty();
    if (const double bytes = valid ? count * std::stod(unit) : -1; bytes >= 0 && bytes <= 0x1p50)
        return std::llround(bytes);
    throw InputError(fmt::format("\"{}\" is not a size such as 4096, 1.5MB or 16GB", text));
}

/// CLI11, with flags that parse their own text and name themselves in errors.
class FlagParser {
public:
    using Take = std::function<void(const std::string&)>;

    explicit FlagParser(CLI::App& app) : app_(app) {}

    void group(std::string title) { group_ = std::move(title); }

    CLI::Option* flag(const std::string& name, bool& set, const std::string& help) {
        return app_.add_flag(name, set, help)->group(group_);
    }

    CLI::Option* flag(const std::string& name, const std::function<void()>& set, const std::string& help) {
        return app_.add_flag_callback(name, set, help)->group(group_);
    }

    CLI::Option* value(const std::string& name, const std::string& form, const std::string& help, const Take& take) {
        const auto takeAll = [name, take](const CLI::results_t& texts) {
            try {
                std::for_each(texts.begin(), texts.end(), take);
            } catch (const InputError& error) {
                throw InputError(fmt::format("{}: {}", name, error.what()));
            }
            return true;
        };
        return app_.add_option(name, takeAll, help)->type_name(form)->group(group_);
    }

    template <class T, class Set>
    void choice(const std::string& name, const Choices<T>& choices, const std::string& help, const Set& set) {
        std::string form;
        for (const auto& [word, meaning] : choices) form += (form.empty() ? "" : "|") + word;
        value(name, form, help, [=](const std::string& text) {
            const auto found = std::find_if(choices.begin(), choices.end(), [&](auto& c) { return c.first == text; });
            if (found == choices.end()) throw InputError(fmt::format("\"{}\" is not one of {}", text, form));
            set(found->second);
        });
    }

private:
    CLI::App& app_;
    std::string group_;
};

}  // namespace cuscope::viewer
