#pragma once

#include "tests/interop/stand_in_runtime.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {

using Calls = std::vector<std::string>;

/// Starts from a fresh runtime, and checks at the end that it was left in order.
struct FreshRuntime {
    FreshRuntime() { standIn() = {}; }
    FreshRuntime(const FreshRuntime&) = delete;
    FreshRuntime& operator=(const FreshRuntime&) = delete;
    ~FreshRuntime() {
        CAPTURE(standIn().faults, standIn().failedCall);
        CHECK(standIn().faults.empty());
        CHECK(standIn().live.empty());
        CHECK(standIn().mapped == 0);
        CHECK(standIn().lastError == cudaSuccess);
        standIn() = {};
    }
};

/// Work for `cudaProcess` that takes its place among the calls.
inline constexpr auto note = [](auto...) { standIn().calls.emplace_back("work"); };

}  // namespace cuscope::test
