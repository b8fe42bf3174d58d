#pragma once

#include <future>

#include "viewer/cli/options.hpp"
#include "viewer/session/session.hpp"

namespace cuscope::viewer {

/// The sources of a command line. The first starts decoding at once, while the caller opens GL and tries CUDA.
class Startup {
public:
    explicit Startup(const Options& options);
    Startup(const Startup&) = delete;
    Startup& operator=(const Startup&) = delete;

    /// If no back end was found, this ends the loads that wait for one.
    ~Startup() { promise_ = {}; }

    /// Lets the loads finish. Call it once.
    Session begin(Backend backend);

    /// The sources below this index are the paths and the demo. The reference and the labels come after them.
    std::size_t named() const { return named_; }

private:
    std::promise<Backend> promise_;
    std::shared_future<Backend> backend_;
    Library library_;
    ViewState state_;
    std::size_t named_ = 0;
};

}  // namespace cuscope::viewer
