#pragma once

#include <cuscope/show.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/viewer/live/heard.hpp"
#include "tests/viewer/live/tunnel.hpp"

// A viewer for this process's own calls of `show`, by each way that frames can take.
namespace cuscope::test {

enum class Way { mapped, otherGpu, tunnel };

#ifdef _WIN32
#define EACH_WAY GENERATE(Way::tunnel)
#else
#define EACH_WAY GENERATE(Way::mapped, Way::otherGpu, Way::tunnel)
#endif

struct Watcher : Heard {
    explicit Watcher(Way way) : Heard(way != Way::otherGpu) {
        if (way == Way::tunnel) tunnel.emplace(socket());
    }

    /// The next test's frames must not go to this one's connection.
    ~Watcher() {
        listener->stop();
        eventually([] { return !flush() && !flush(); });
    }

    Record flushed() const {
        REQUIRE(flush(std::chrono::minutes(1)));
        return record();
    }

    std::optional<Tunnel> tunnel;
};

}  // namespace cuscope::test
