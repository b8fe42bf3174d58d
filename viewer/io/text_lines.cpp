#include "viewer/io/text_lines.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>

#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

constexpr std::int64_t blockBytes = 1 << 16;
constexpr std::size_t longestLine = 1 << 20;

}  // namespace

TextLines::TextLines(Input& input, std::string_view format) : input_(input), format_(format) {
    input_.seek(0);
    buffer_ = input_.text(std::min(blockBytes, input_.size()));
    if (buffer_.starts_with(byteOrderMark)) start_ = byteOrderMark.size();
}

/// Reads on until the buffer holds the whole line and, in case it ends in CRLF, one byte more.
std::size_t TextLines::findLineEnd() {
    for (;;) {
        const char* text = buffer_.data();
        const auto endsLine = [](char c) { return c == '\n' || c == '\r'; };
        const std::size_t end = std::find_if(text + start_, text + buffer_.size(), endsLine) - text;
        if (end + 1 < buffer_.size() || input_.remaining() == 0) return end;
        if (end - start_ > longestLine) fail("it does not end");
        buffer_.erase(0, start_);
        start_ = 0;
        buffer_ += input_.text(std::min(blockBytes, input_.remaining()));
    }
}

std::optional<std::string_view> TextLines::next() {
    const std::optional<std::string_view> line = nextUntrimmed();
    return line ? std::optional(trimmed(*line)) : std::nullopt;
}

std::optional<std::string_view> TextLines::nextUntrimmed() {
    while (start_ < buffer_.size() || input_.remaining() > 0) {
        ++number_;
        const std::size_t end = findLineEnd();
        const std::string_view text = buffer_;
        const std::string_view line = text.substr(start_, end - start_);
        start_ = std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
        if (!trimmed(line).empty()) return line;
    }
    return std::nullopt;
}

std::string_view TextLines::required() {
    const std::optional<std::string_view> line = next();
    if (!line) throwTruncated();
    return *line;
}

bool TextLines::endedMidLine() const {
    return start_ == buffer_.size() && !buffer_.ends_with('\n') && !buffer_.ends_with('\r');
}

void TextLines::dropReadAhead() {
    input_.seek(input_.position() - static_cast<std::int64_t>(buffer_.size() - start_));
    buffer_.clear();
    start_ = 0;
}

void TextLines::fail(std::string_view cause) const {
    throw InputError(fmt::format("line {} of the {} file: {}{}", number_, format_, cause,
                                 endedMidLine() ? "; the file may be truncated" : ""));
}

}  // namespace cuscope::io
