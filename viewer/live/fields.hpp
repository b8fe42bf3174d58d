#pragma once

#include <cuscope/error.hpp>

#include <cstring>
#include <optional>
#include <span>
#include <vector>

#include "interop/src/text.hpp"
#include "viewer/live/protocol.hpp"

// The tagged fields that a frame's description is made of.
namespace cuscope::live {

struct FieldHeader {
    Tag tag;
    std::uint16_t bytes;
};

class FieldWriter {
public:
    explicit FieldWriter(std::span<char> out) : out_(out) {}

    std::size_t size() const { return size_; }

    template <class T>
    void value(Tag tag, const T& value) {
        values(tag, std::span(&value, 1));
    }

    /// A string, a vector or a span.
    template <class Run>
    void values(Tag tag, const Run& run) {
        group(tag, [&] { append(run.data(), run.size() * sizeof *run.data()); });
    }

    /// The field's value is whatever `write` adds.
    template <class Write>
    void group(Tag tag, const Write& write) {
        const std::size_t start = size_;
        FieldHeader header{tag, 0};
        append(&header, sizeof header);
        write();
        header.bytes = static_cast<std::uint16_t>(size_ - start - sizeof header);
        std::memcpy(&out_[start], &header, sizeof header);
    }

private:
    void append(const void* data, std::size_t bytes) {
        if (bytes > out_.size() - size_) throw InputError("a frame's description is too long");
        if (bytes > 0) std::memcpy(&out_[size_], data, bytes);
        size_ += bytes;
    }

    std::span<char> out_;
    std::size_t size_ = 0;
};

/// Looks fields up by their tags, so that those nobody asks for are skipped. Throws an InputError for a broken one.
class FieldReader {
public:
    explicit FieldReader(std::string_view fields) : fields_(fields) {}

    std::optional<std::string_view> find(Tag tag) const {
        for (std::string_view rest = fields_; !rest.empty();) {
            const auto header = front<FieldHeader>(rest);
            rest.remove_prefix(sizeof header);
            if (header.bytes > rest.size()) throw InputError("a field reaches outside its description");
            if (header.tag == tag) return rest.substr(0, header.bytes);
            rest.remove_prefix(header.bytes);
        }
        return std::nullopt;
    }

    std::string_view text(Tag tag) const { return find(tag).value_or(""); }

    template <class T>
    std::optional<T> value(Tag tag) const {
        const std::optional<std::string_view> bytes = find(tag);
        return bytes ? std::optional(front<T>(*bytes)) : std::nullopt;
    }

    std::vector<std::int64_t> integers(Tag tag) const {
        std::vector<std::int64_t> all;
        for (std::string_view rest = text(tag); !rest.empty(); rest.remove_prefix(sizeof(std::int64_t)))
            all.push_back(front<std::int64_t>(rest));
        return all;
    }

private:
    template <class T>
    static T front(std::string_view bytes) {
        T value{};
        if (bytes.size() < sizeof value) throw InputError("a field is too short");
        bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    std::string_view fields_;
};

/// Throws an InputError unless the value is from 0 to `last`.
template <class Enum>
Enum enumerator(std::int64_t value, Enum last, const char* what) {
    if (value < 0 || value > static_cast<std::int64_t>(last))
        throw InputError(concat("there is no ", what, ' ', value));
    return static_cast<Enum>(value);
}

}  // namespace cuscope::live
