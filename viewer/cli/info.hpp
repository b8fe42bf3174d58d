#pragma once

#include <string>
#include <vector>

#include "viewer/sources/comparison.hpp"

namespace cuscope::viewer {

/// The line of JSON that --info prints. Throws an InputError if a probe is outside the source.
std::string infoOf(const std::string& name, const Content& content,
                   const std::vector<std::vector<std::int64_t>>& probes, std::optional<std::int64_t> slice,
                   const Comparison* comparison, cudaStream_t stream);

}  // namespace cuscope::viewer
