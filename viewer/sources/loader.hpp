#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <variant>
#include <vector>

#include "viewer/base/failure.hpp"
#include "viewer/sources/frame.hpp"

namespace cuscope::viewer {

/// Runs each load on a thread of its own. The destructor waits for them.
class Loader {
public:
    using Job = std::function<FramePtr()>;
    struct Result {
        std::size_t job;
        std::variant<FramePtr, Failure> outcome;
    };

    /// The result has the job's `number`. A failure's message starts with `subject`.
    void start(std::size_t number, std::string subject, Job job);

    /// Jobs whose results have not been taken.
    std::size_t pending() const { return threads_.size(); }

    std::vector<Result> take();
    void waitForResult();

    /// `wake` is called on a job's thread when its result is ready. The old one is not called after this returns.
    void onResult(std::function<void()> wake);

private:
    std::mutex mutex_;
    std::condition_variable ready_;
    std::vector<Result> results_;
    std::function<void()> wake_;
    std::map<std::size_t, std::future<void>> threads_;
};

}  // namespace cuscope::viewer
