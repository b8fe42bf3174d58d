#pragma once

#include <cuscope/source_options.hpp>

#include <string>
#include <string_view>

#include "viewer/base/part.hpp"

namespace cuscope::live {

/// In bytes, of a name and also of a key.
constexpr std::size_t longestName = 255;

/// One tensor of a call of `show`, read and checked.
struct Frame {
    std::string name;
    std::string key;  ///< The entry of a dict or list that this tensor is, with nested keys joined by dots.
    Part part;

    std::int64_t step = 0;  ///< The count of this source's earlier calls.
    double time = 0;        ///< Seconds since the Unix epoch.
    int rank = 0;           ///< Of the sender, among the processes of a job.

    std::string sourceName() const { return key.empty() ? name : name + ':' + key; }
};

/// The part has no storage. Throws an InputError that says what would be accepted.
Frame readFrame(std::string_view name, const Samples& samples, const SourceOptions& options, std::string_view key = {});

/// Throws an InputError unless the tensors of a frame are valid, and fit their axes and each other.
void validate(const Frame& frame);

}  // namespace cuscope::live
