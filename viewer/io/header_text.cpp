#include "viewer/io/header_text.hpp"

#include <fmt/core.h>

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

}  // namespace

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown = "'";
    for (const char c : text.substr(0, longest)) shown += c >= ' ' && c <= '~' ? c : '?';
    return shown + (text.size() > longest ? "...'" : "'");
}

std::string HeaderText::line() {
    std::string text;
    for (std::uint8_t c = input_.byte(); c != '\n'; c = input_.byte()) {
        if (text.size() == longestLine) throwDamaged(format_, "a line of its header does not end");
        text += static_cast<char>(c);
    }
    if (text.ends_with('\r')) text.pop_back();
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
