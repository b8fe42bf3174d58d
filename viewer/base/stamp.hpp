#pragma once

#include <cstdint>

namespace cuscope::viewer {

/// Every step is exact as a double, in an action or in JSON.
constexpr std::int64_t highestStep = (std::int64_t{1} << 53) - 1;

/// When and by whom a frame was made.
struct Stamp {
    std::int64_t step = 0;  ///< As the caller gave it, or else `call`.
    double time = 0;        ///< Seconds since the Unix epoch.
    int rank = 0;           ///< Of the sender, among the processes of a job.
    std::int64_t call = 0;  ///< The count of this source's earlier calls.

    /// A viewer numbers the programs that connect to it from 1. In a program this is 0.
    std::int64_t program = 0;
};

}  // namespace cuscope::viewer
