#include "viewer/sources/background.hpp"

namespace cuscope::viewer {

bool Background::isNeededFor(const Frame& frame) {
    const std::int64_t mostAtOnce = frame.tensor.memory == Memory::host ? 1 << 20 : 1 << 26;
    return elementCount(frame.tensor) > mostAtOnce;
}

void Background::run(std::string_view activity, std::function<void()> work) {
    activity_ = activity;
    isBusy_ = true;
    thread_ = std::async(std::launch::async, [this, work = std::move(work)]() mutable {
        work();
        work = nullptr;  // A result that nobody wants any more is freed here.
        isBusy_ = false;
        hasNews_ = true;
        wake_();
    });
}

}  // namespace cuscope::viewer
