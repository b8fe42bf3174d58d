#pragma once

#include <deque>
#include <mutex>
#include <string>

#include "viewer/live/protocol.hpp"
#include "viewer/live/socket.hpp"

namespace cuscope::live {

/// The viewer's replies to one program, in order. Any thread may post one, and none waits for a stopped program.
class Outbox {
public:
    explicit Outbox(const Socket& socket) : socket_(socket) {}

    void post(Reply::Kind kind, std::string_view contents = {}) { post(replyOf(kind, contents)); }

    void post(std::string reply) {
        std::unique_lock lock(mutex_);
        if (unsent_.size() < mostUnsent) unsent_.push_back(std::move(reply));
        lock.unlock();
        retry();
    }

    /// True if all has been sent.
    bool retry() {
        const std::lock_guard lock(mutex_);
        while (!unsent_.empty() && socket_.offer(unsent_.front().data(), unsent_.front().size(), {}))
            unsent_.pop_front();
        return unsent_.empty();
    }

private:
    /// More than a loss for every name. Only a program that never reads gets there.
    static constexpr std::size_t mostUnsent = 4 * nameCount;

    const Socket& socket_;
    std::mutex mutex_;
    std::deque<std::string> unsent_;
};

}  // namespace cuscope::live
