#pragma once

#include <cuscope/error.hpp>

#include <functional>

#include "tests/interop/fresh_runtime.hpp"

namespace cuscope::test {

using Names = std::set<std::string>;

/// Runs a scenario again and again, and makes the next of its CUDA calls fail each time.
class FailEachCall {
public:
    /// Each run must leave the runtime in order.
    void run(const std::function<void()>& scenario) {
        for (int call = 0;; ++call) {
            CAPTURE(call);
            const FreshRuntime runtime;
            standIn().callsUntilFailure = call;
            threw_ = false;
            scenario();
            if (standIn().failedCall.empty()) return;
            (threw_ ? reported : absorbed).insert(standIn().failedCall);
        }
    }

    /// A step of a scenario. If it fails, it must leave nothing mapped, and must work the second time.
    template <class Step>
    auto operator()(const Step& step) {
        try {
            return step();
        } catch (const MachineError&) {
            CAPTURE(standIn().failedCall);
            threw_ = true;
            CHECK(standIn().mapped == 0);
            CHECK(standIn().lastError == cudaSuccess);
        }
        return step();
    }

    Names reported;  ///< The calls whose failure became an exception,
    Names absorbed;  ///< and those whose failure did not. A call that is made in several places may be in both.

private:
    bool threw_ = false;
};

}  // namespace cuscope::test
