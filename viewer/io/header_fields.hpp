#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cuscope::io {

/// The named values of a text header. Case and spaces in a name do not matter.
class HeaderFields {
public:
    /// `format` names the file in an error.
    explicit HeaderFields(std::string_view format) : format_(format) {}

    void set(std::string_view name, std::string_view value);

    /// Empty if there is no such field.
    std::string_view operator[](std::string_view name) const;

    /// The value of the first of these synonyms that has one.
    std::string_view anyOf(std::initializer_list<std::string_view> names) const;

    std::string_view required(std::string_view name) const;

    /// A whole number of at least `least`, or `fallback` if there is no such field.
    std::int64_t integer(std::string_view name, std::int64_t least, std::int64_t fallback) const;

    /// The axis lengths in the field `name`, of which the field `rankName` says how many there are.
    std::vector<std::int64_t> lengths(std::string_view name, std::string_view rankName) const;

    [[noreturn]] void throwUnknownValue(std::string_view name) const;

private:
    std::string_view format_;
    std::map<std::string, std::string> values_;
};

}  // namespace cuscope::io
