#pragma once

#include <cuscope/source_options.hpp>

#include <string>
#include <string_view>

#include "viewer/base/part.hpp"
#include "viewer/base/stamp.hpp"

namespace cuscope::live {

using viewer::Stamp;

/// In bytes, of a name and also of a key.
constexpr std::size_t longestName = 255;

/// One tensor of a call of `show`, read and checked.
struct Frame {
    std::string name;
    std::string key;  ///< The entry of a dict or list that this tensor is, with nested keys joined by dots.
    Part part;

    Stamp stamp;                            ///< Set once the frame has been sent.
    std::optional<std::int64_t> askedStep;  ///< By the caller.

    std::string sourceName() const { return key.empty() ? name : name + ':' + key; }
};

/// The part has no storage. Throws an InputError that says what would be accepted.
Frame readFrame(std::string_view name, const Samples& samples, const SourceOptions& options, std::string_view key = {});

/// For a name's call of this number.
Stamp stampNow(const Frame& frame, std::int64_t call, int rank);

inline bool isOnHost(const Frame& frame) {
    return frame.part.tensor.memory == Memory::host || elementCount(frame.part.tensor) == 0;
}

/// Throws an InputError unless the tensors of a frame are valid, and fit their axes and each other.
void validate(const Frame& frame);

}  // namespace cuscope::live
