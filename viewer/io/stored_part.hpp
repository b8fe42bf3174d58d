#pragma once

#include <cuscope/error.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "viewer/base/part.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// A tensor that a format has found in a file. Unlike a PartEntry, it is not bound to a path.
struct StoredPart {
    using Reader = std::function<Part(Input&, const ReadOptions&)>;

    std::string key;
    Reader read;  ///< It gets the same file again, at the first byte.
    std::optional<Type> type;
    std::vector<std::int64_t> shape;
};

/// A tensor that is listed, but whose reading throws an InputError.
inline StoredPart unreadablePart(std::string key, std::string cause) {
    return {std::move(key),
            [cause = std::move(cause)](Input&, const ReadOptions&) -> Part { throw InputError(cause); }};
}

}  // namespace cuscope::io
