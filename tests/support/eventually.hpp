#pragma once

#include <chrono>
#include <thread>

namespace cuscope::test {

/// Waits up to half a minute for what another program is to bring about.
template <class Condition>
bool eventually(const Condition& holds) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(30ms);
    }
    return true;
}

}  // namespace cuscope::test
