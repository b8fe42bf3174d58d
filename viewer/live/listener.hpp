#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/live/descriptor.hpp"
#include "viewer/live/frame.hpp"
#include "viewer/live/summary.hpp"

namespace cuscope::live {

/// How the viewer takes frames. Each program has a thread of its own, on which the functions are called.
/// Every name here is a `Frame::listedName`.
struct Reception {
    std::chrono::microseconds period;
    std::int64_t sizeLimit;

    /// The GPU whose memory can be mapped, if the viewer has one.
    std::optional<int> device;

    /// The `storage` of the part, its labels and its colours is the viewer's copy. On a device that is still being
    /// made, in the thread's own stream, which `prepare` must wait for. What it gives is called if the copy is whole.
    using Delivery = std::function<void()>;
    std::function<Delivery(const Frame&)> prepare;

    /// A frame was skipped, or a program was dropped for a bad message.
    std::function<void(const std::string& problem)> complain;

    /// Called once for each name of a program, in the order of their first calls. That is before the name's first
    /// frame, and even if the program has had no room for one. It may be empty.
    std::function<void(const std::string& name)> announce{};

    /// The program that showed these names has gone, and its last frames have been delivered. It may be empty.
    std::function<void(const std::vector<std::string>& names)> ended{};

    /// In the order of the calls, and mostly before their frames. It may be empty.
    std::function<void(const std::vector<Summary>&)> summarize{};

    /// Called once in each period, whether or not frames were taken. It may be empty.
    std::function<void()> tidy{};

    /// How much idle device memory may be kept for a program's next frames.
    std::function<std::int64_t()> spareBytes = [] { return INT64_MAX; };

    /// Whether a device frame of this name and size is to wait on the host. Then no copy of it is made on the GPU, and
    /// nothing may read its memory once `prepare` has returned. It may be empty.
    std::function<bool(const std::string& name, std::int64_t bytes)> parks{};
};

/// The viewer's side of the channel.
class Listener {
public:
    /// Programs can connect from now on. Throws a MachineError if another viewer listens.
    /// `socket` takes the place of the usual one.
    explicit Listener(const std::filesystem::path& socket = {});
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    /// Begins to take their frames. Call it once.
    void start(Reception reception);

    /// Takes a program that has reached the viewer over TCP, and has shown its token. Any thread may call it.
    void adopt(Descriptor connection);

    /// No function of the reception is called after this returns.
    void stop();

    /// The sources that are on screen, which go first in every program. Any thread may call it.
    void prefer(std::vector<std::string> names);

    /// While nobody can see the viewer, it takes frames only once a second. Any thread may call it.
    void setSeen(bool isSeen);

    /// While it spares the GPU, it takes frames only twice a second, or every ten seconds if nobody can see it. Any
    /// thread may call it.
    void setSparing(bool isSparing);

    /// The viewer has dropped the newest frame of this name. The next `flush` of the program that sent it is false,
    /// unless a newer frame is delivered first. Any thread may call it, also from inside a Delivery.
    void lose(const std::string& name);

    /// When a program was last connected: now, if one is. Any thread may call it.
    std::chrono::steady_clock::time_point lastUse() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cuscope::live
