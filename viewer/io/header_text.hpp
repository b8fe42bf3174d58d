#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/input.hpp"

namespace cuscope::io {

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

/// As `std::from_chars`, which Apple's library has only for integers.
std::from_chars_result fromChars(const char* first, const char* last, float& value);
std::from_chars_result fromChars(const char* first, const char* last, double& value);

template <std::integral Integer>
std::from_chars_result fromChars(const char* first, const char* last, Integer& value) {
    return std::from_chars(first, last, value);
}

/// The number that all of `text` spells, whatever the locale.
template <class Number>
std::optional<Number> parseNumber(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = fromChars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// Text from a file, made short and printable for a one-line message.
std::string quote(std::string_view text);

/// Without white space or NUL bytes at either end.
std::string_view trimmed(std::string_view text);

/// ASCII letters only, whatever the locale.
std::string lowerCase(std::string_view text);

/// The pieces between runs of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = " \t");

/// The numbers of a list, with NaN for a piece that is not one.
std::vector<double> parseNumbers(std::string_view text, std::string_view separators = " \t");

/// Reads the text parts of a file: lines, or words between white space and `#` comments.
class HeaderText {
public:
    /// `format` names the file in an error.
    HeaderText(Input& input, std::string_view format) : input_(input), format_(format) {}

    /// Without its LF or CRLF.
    std::string line();

    /// Like `line`, but the end of the file may end it, and a UTF-8 byte order mark before it is dropped.
    std::string looseLine();

    /// The cursor stays on the character after the word.
    std::string word();

    /// The next word, which is a whole number from 0 to `most`. `what` names it in an error.
    std::int64_t integer(std::string_view what, std::int64_t most = INT32_MAX);

    /// Moves to the start of the next word.
    void skipSpace();

    /// Passes the one space or line end between the last word and `dataBytes` of binary data.
    void finish(std::int64_t dataBytes);

private:
    std::string restOfLine();

    Input& input_;
    std::string_view format_;
    bool sawCrLf_ = false;
};

}  // namespace cuscope::io
