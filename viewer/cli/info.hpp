#pragma once

#include <string>

#include "viewer/cli/options.hpp"

namespace cuscope::viewer {

/// How a source differs from its reference, over all the parts that both have.
struct Differences {
    Difference total;
    double peak = 1;
};

/// The line of JSON that --info prints. Throws an InputError if a place or an element is outside the frame.
std::string infoOf(const std::string& name, const Frame& frame, const InfoRequest& request,
                   const std::optional<Differences>& differences, cudaStream_t stream);

}  // namespace cuscope::viewer
