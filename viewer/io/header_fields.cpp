#include "viewer/io/header_fields.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

constexpr std::size_t mostFields = 1 << 16;

std::string keyOf(std::string_view name) {
    std::string key = lowerCase(trimmed(name));
    std::erase(key, ' ');
    return key;
}

}  // namespace

void HeaderFields::set(std::string_view name, std::string_view value) {
    if (values_.size() == mostFields) throwDamaged(format_, "its header does not end");
    values_[keyOf(name)] = trimmed(value);
}

std::string_view HeaderFields::operator[](std::string_view name) const {
    const auto found = values_.find(keyOf(name));
    return found == values_.end() ? std::string_view() : found->second;
}

std::string_view HeaderFields::anyOf(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
        if (const std::string_view value = (*this)[name]; !value.empty()) return value;
    }
    return {};
}

std::string_view HeaderFields::required(std::string_view name) const {
    const std::string_view value = (*this)[name];
    if (value.empty()) throwDamaged(format_, fmt::format("its header has no '{}'", name));
    return value;
}

std::int64_t HeaderFields::integer(std::string_view name, std::int64_t least, std::int64_t fallback) const {
    const std::string_view text = (*this)[name];
    if (text.empty()) return fallback;
    const auto value = parseNumber<std::int64_t>(text);
    if (!value || *value < least) {
        throwDamaged(format_, fmt::format("'{}' is {}, not a whole number of at least {}", name, quote(text), least));
    }
    return *value;
}

std::vector<std::int64_t> HeaderFields::lengths(std::string_view name, std::string_view rankName) const {
    const std::string_view text = required(name);
    std::vector<std::int64_t> result;
    for (const std::string_view word : split(text)) {
        result.push_back(parseNumber<std::int64_t>(word).value_or(0));
        if (result.back() < 1) throwDamaged(format_, fmt::format("an axis has length {}", quote(word)));
    }
    const std::int64_t rank = integer(rankName, 1, std::ssize(result));
    if (rank != std::ssize(result)) {
        throwDamaged(format_, fmt::format("'{}' is {}, but '{}' is {}", rankName, rank, name, quote(text)));
    }
    return result;
}

void HeaderFields::throwUnknownValue(std::string_view name) const {
    throw InputError(fmt::format("{} files whose '{}' is {} are not supported", format_, name, quote((*this)[name])));
}

}  // namespace cuscope::io
