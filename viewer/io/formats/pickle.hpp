#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/unpacker.hpp"

namespace cuscope::io {

/// A value of a Python pickle. It may be shared, and may contain itself.
struct PickleValue {
    enum class Kind {
        other,       ///< None, a float, or an integer of over 64 bits.
        integer,     ///< Or a bool.
        text,        ///< A str in UTF-8, or bytes.
        global,      ///< A class or a function. `text` is "module.name".
        collection,  ///< A tuple, a list, a set or a dict.
        call,        ///< What calling `callee` with `arguments` would have made.
        persistent,  ///< Something kept outside the pickle, which `arguments` identify.
    };

    /// What stands for a value that is not there.
    static const PickleValue none;

    Kind kind = Kind::other;
    std::int64_t integer = 0;
    std::string text;
    std::vector<const PickleValue*> items;    ///< By position.
    std::vector<const PickleValue*> entries;  ///< A key, then its value, and so on.
    const PickleValue* callee = &none;
    const PickleValue* arguments = &none;
    const PickleValue* state = &none;

    /// An item, or `none`.
    const PickleValue& operator[](std::size_t index) const { return index < items.size() ? *items[index] : none; }

    /// Empty unless this is a global.
    std::string_view globalName() const { return kind == Kind::global ? text : std::string_view(); }
};

/// A pickle of protocol 1 to 5, read as data: nothing that it names is imported or called.
class Pickle {
public:
    /// Reads up to the STOP opcode, which lies within `mostBytes`.
    Pickle(Unpacker& stream, std::int64_t mostBytes);
    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;

    const PickleValue& root() const { return *root_; }
    const std::deque<PickleValue>& values() const { return values_; }

private:
    std::deque<PickleValue> values_;
    const PickleValue* root_;
};

}  // namespace cuscope::io
