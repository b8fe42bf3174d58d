#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "viewer/io/input.hpp"

namespace cuscope::io {

/// The lines of a long text, numbered for the sake of errors. They end in LF, CRLF or CR.
class TextLines {
public:
    /// Starts at the file's first byte, or after its UTF-8 byte order mark. `format` names the file in an error.
    TextLines(Input& input, std::string_view format);

    /// The next line that is not blank, trimmed. It lasts until the next call.
    std::optional<std::string_view> next();

    /// Like `next`, for a line in which a tab at either end is an empty cell.
    std::optional<std::string_view> nextUntrimmed();

    /// Of the last line, from 1.
    std::int64_t number() const { return number_; }

    /// Like `next`, but a file that has none left is truncated.
    std::string_view required();

    /// This reads ahead. Puts the input's cursor back after the last line, where binary data may follow.
    void dropReadAhead();

    /// Blames the last line.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    std::size_t findLineEnd();
    bool endedMidLine() const;

    Input& input_;
    std::string_view format_;
    std::string buffer_;
    std::size_t start_ = 0;  ///< Of the next line, in `buffer_`.
    std::int64_t number_ = 0;
};

}  // namespace cuscope::io
