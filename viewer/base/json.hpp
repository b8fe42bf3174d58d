#pragma once

#include <cuscope/error.hpp>
#include <nlohmann/json.hpp>

#include <concepts>
#include <limits>
#include <utility>

namespace cuscope {

template <class T, class Unused>
struct CheckedSerializer : nlohmann::adl_serializer<T, Unused> {};

/// The library would cast any number to an integer, which is undefined or wraps round if it does not fit.
template <class T, class Unused>
requires(std::integral<T> && !std::same_as<T, bool>) struct CheckedSerializer<T, Unused>
    : nlohmann::adl_serializer<T, Unused> {
    template <class Value>
    static void from_json(const Value& json, T& integer) {  // NOLINT(readability-identifier-naming)
        using Limits = std::numeric_limits<T>;
        const auto real = json.template get<double>();
        bool fits = real >= static_cast<double>(Limits::min()) && real < static_cast<double>(Limits::max()) + 1;
        // A double is too coarse for the very largest.
        if (json.is_number_unsigned()) fits = std::in_range<T>(json.template get_ref<const std::uint64_t&>());
        if (!fits) throw InputError("the number " + json.dump() + " is out of range");
        nlohmann::adl_serializer<T, Unused>::from_json(json, integer);
    }
};

/// For what is read from files and other programs. An integer that is out of range throws an InputError.
using CheckedJson = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, double,
                                         std::allocator, CheckedSerializer>;

}  // namespace cuscope
