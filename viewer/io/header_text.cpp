#include "viewer/io/header_text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cuscope::io {
namespace {

constexpr std::size_t longestLine = 1 << 20;
constexpr std::size_t longestWord = 128;

bool isSpace(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

bool endsWord(int c) { return isSpace(c) || c == '#' || c == Input::end; }

void skipComment(Input& input) {
    if (input.peek() != '#') return;
    while (input.peek() != '\n' && input.peek() != '\r') input.byte();
}

template <class Real>
std::from_chars_result realFromChars(const char* first, const char* last, Real& value) {
    const auto [end, error] = fast_float::from_chars(first, last, value);
    // Before version 4, fast_float lets a number overflow to infinity.
    const bool overflowed = error == std::errc{} && std::isinf(value) && end[-1] >= '0' && end[-1] <= '9';
    return {end, overflowed ? std::errc::result_out_of_range : error};
}

}  // namespace

std::from_chars_result fromChars(const char* first, const char* last, float& value) {
    return realFromChars(first, last, value);
}

std::from_chars_result fromChars(const char* first, const char* last, double& value) {
    return realFromChars(first, last, value);
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown = "'";
    for (const char c : text.substr(0, longest)) shown += c >= ' ' && c <= '~' ? c : '?';
    return shown + (text.size() > longest ? "...'" : "'");
}

std::string_view trimmed(std::string_view text) {
    const auto isPadding = [](char c) { return isSpace(c) || c == '\0'; };
    while (!text.empty() && isPadding(text.front())) text.remove_prefix(1);
    while (!text.empty() && isPadding(text.back())) text.remove_suffix(1);
    return text;
}

std::string lowerCase(std::string_view text) {
    std::string lower;
    for (const char c : text) lower += static_cast<char>(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
    return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find_first_of(separators));
        if (!piece.empty()) pieces.push_back(piece);
        text.remove_prefix(std::min(piece.size() + 1, text.size()));
    }
    return pieces;
}

std::vector<double> parseNumbers(std::string_view text, std::string_view separators) {
    std::vector<double> numbers;
    for (const std::string_view piece : split(text, separators))
        numbers.push_back(parseNumber<double>(piece).value_or(NAN));
    return numbers;
}

std::string HeaderText::restOfLine() {
    std::string text;
    while (input_.peek() != '\n' && input_.peek() != Input::end) {
        if (text.size() == longestLine) throwDamaged(format_, "a line of its header does not end");
        text += static_cast<char>(input_.byte());
    }
    if (text.ends_with('\r')) text.pop_back();
    return text;
}

std::string HeaderText::line() {
    std::string text = restOfLine();
    input_.skip(1);
    return text;
}

std::string HeaderText::looseLine() {
    std::string text = restOfLine();
    if (input_.remaining() > 0) input_.skip(1);
    if (text.starts_with(byteOrderMark)) text.erase(0, byteOrderMark.size());
    return text;
}

std::string HeaderText::word() {
    skipSpace();
    std::string text(1, static_cast<char>(input_.byte()));
    while (!endsWord(input_.peek()) && text.size() < longestWord) text += static_cast<char>(input_.byte());
    return text;
}

std::int64_t HeaderText::integer(std::string_view what, std::int64_t most) {
    const std::string text = word();
    const auto value = parseNumber<std::int64_t>(text);
    if (!value || *value < 0 || *value > most) {
        throwDamaged(format_, fmt::format("{} is {}, not a whole number from 0 to {}", what, quote(text), most));
    }
    return *value;
}

void HeaderText::skipSpace() {
    for (skipComment(input_); isSpace(input_.peek()); skipComment(input_)) {
        if (input_.byte() == '\r' && input_.peek() == '\n') sawCrLf_ = true;
    }
}

void HeaderText::finish(std::int64_t dataBytes) {
    skipComment(input_);
    // After a lone CR, a byte of 10 is the first sample.
    if (input_.byte() == '\r' && input_.peek() == '\n' && (sawCrLf_ || input_.remaining() > dataBytes)) input_.byte();
}

}  // namespace cuscope::io
