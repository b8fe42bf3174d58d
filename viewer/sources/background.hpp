#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <string_view>

#include "viewer/sources/backend.hpp"
#include "viewer/sources/frame.hpp"

namespace cuscope::viewer {

/// Does one piece of slow work at a time, on a thread and a stream of its own, so that the user's input need not wait
/// for it. The destructor waits.
class Background {
public:
    /// `wake` is called on that thread when a piece is done.
    Background(const Backend& backend, std::function<void()> wake) : backend_(backend), wake_(std::move(wake)) {}

    /// True if a pass over the frame may take long enough to be felt.
    static bool isNeededFor(const Frame& frame);

    /// It must not be busy. `activity` is for the user, as in "Comparing".
    template <class Make>
    auto start(std::string_view activity, Make make) {
        using Value = decltype(make(cudaStream_t{}));
        const auto task = std::make_shared<std::packaged_task<Value()>>([this, make = std::move(make)] {
            try {
                Value value = make(backend_.enter());
                backend_.finish();
                return value;
            } catch (...) {
                noteFailure();
                throw;
            }
        });
        std::shared_future<Value> value = task->get_future();
        run(activity, [task] { (*task)(); });
        return value;
    }

    bool isBusy() const { return isBusy_; }
    std::string_view activity() const { return activity_; }

    /// True once after each piece.
    bool takeNews() { return hasNews_.exchange(false); }

    /// A picture that has failed is tried again at each drawing, and each try here would ask for another drawing. So
    /// after a failure the event loop does without the background, until the user's next key or click.
    bool hasFailed() const { return hasFailed_; }
    void noteFailure() { hasFailed_ = true; }
    void forgetFailure() { hasFailed_ = false; }

private:
    void run(std::string_view activity, std::function<void()> work);

    const Backend& backend_;
    std::function<void()> wake_;
    std::string_view activity_;
    std::atomic<bool> isBusy_ = false;
    std::atomic<bool> hasNews_ = false;
    std::atomic<bool> hasFailed_ = false;
    std::future<void> thread_;
};

/// A Memo whose work can be done in the background.
template <class Key, class Value>
class SlowMemo {
public:
    explicit SlowMemo(std::string_view activity) : activity_(activity) {}

    /// Null until `make(stream)` has given the value. It may outlive its caller, so it must own all that it uses.
    /// With no background this waits, and the work is done in `stream`.
    template <class Make>
    const Value* get(const Key& key, Background* background, cudaStream_t stream, Make make) {
        if (!(key_ == key)) reset();
        if (!key_ && background == nullptr) {
            std::promise<Value> made;
            made.set_value(make(stream));
            value_ = made.get_future();
        } else if (!key_) {
            if (background->isBusy()) return nullptr;
            value_ = background->start(activity_, std::move(make));
            value_.wait_for(std::chrono::milliseconds(4));  // What is done by then causes no flicker.
        }
        key_ = key;
        if (background != nullptr && value_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
            return nullptr;
        return &value_.get();
    }

    /// It does not wait for work that is under way.
    void reset() {
        key_.reset();
        value_ = {};
    }

private:
    std::string_view activity_;
    std::optional<Key> key_;
    std::shared_future<Value> value_;
};

}  // namespace cuscope::viewer
