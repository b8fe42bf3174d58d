#include "viewer/sources/loader.hpp"

#include <utility>

namespace cuscope::viewer {

void Loader::start(std::size_t number, std::string subject, Job job) {
    threads_[number] =
        std::async(std::launch::async, [this, number, subject = std::move(subject), job = std::move(job)] {
            Result result{number};
            try {
                result.outcome = job();
            } catch (const std::exception& error) {
                result.outcome = Failure::of(error, subject);
            }
            const std::lock_guard lock(mutex_);
            results_.push_back(std::move(result));
            ready_.notify_one();
            if (wake_) wake_();
        });
}

std::vector<Loader::Result> Loader::take() {
    std::unique_lock lock(mutex_);
    std::vector<Result> results = std::exchange(results_, {});
    lock.unlock();
    for (const Result& result : results) threads_.erase(result.job);
    return results;
}

void Loader::waitForResult() {
    std::unique_lock lock(mutex_);
    ready_.wait(lock, [this] { return !results_.empty() || threads_.empty(); });
}

void Loader::onResult(std::function<void()> wake) {
    const std::lock_guard lock(mutex_);
    wake_ = std::move(wake);
}

}  // namespace cuscope::viewer
