#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "viewer/live/frame.hpp"

namespace cuscope::live {

/// How the viewer takes frames. Each program has a thread of its own, on which the functions are called.
struct Reception {
    std::chrono::microseconds period;
    std::int64_t sizeLimit;

    /// The GPU whose memory can be mapped, if the viewer has one.
    std::optional<int> device;

    /// The storage is a copy of the frame's samples. On a device it is still being made, in the thread's own stream,
    /// which `prepare` must wait for. What it gives is called if the copy proves to be whole.
    using Delivery = std::function<void()>;
    std::function<Delivery(const Frame&, const std::shared_ptr<const void>& storage)> prepare;

    /// A frame was skipped, or a program was dropped for a bad message.
    std::function<void(const std::string& problem)> complain;
};

/// The viewer's side of the channel.
class Listener {
public:
    /// Programs can connect from now on. Throws a MachineError if another viewer listens.
    Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    /// Begins to take their frames. Call it once.
    void start(Reception reception);

    /// No function of the reception is called after this returns.
    void stop();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cuscope::live
