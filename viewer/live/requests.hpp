#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "viewer/live/protocol.hpp"

namespace cuscope::live {

/// Carries `Listener::prefer`, `setSeen`, `setSparing` and `lose` from any thread to the programs.
class Requests {
public:
    std::atomic<bool> isSeen = true;
    std::atomic<bool> isSparing = false;

    void prefer(const std::vector<std::string>& names) {
        std::vector<std::uint64_t> hashes;
        for (const std::string& name : names) {
            if (hashes.size() < preferredCount) hashes.push_back(hashOf(name));
        }
        const std::lock_guard lock(mutex_);
        preferred_ = std::move(hashes);
    }

    /// Hashes of names. Nothing if the viewer has never said what it shows.
    std::optional<std::vector<std::uint64_t>> preferred() const {
        const std::lock_guard lock(mutex_);
        return preferred_;
    }

    void lose(const std::string& name) {
        const std::lock_guard lock(mutex_);
        if (const auto newest = senders_.extract(name)) newest.mapped().tellOfLoss();
    }

    /// The newest frame of this name is now this program's. `tellOfLoss` runs on any thread, and must not wait.
    void setSender(const std::string& name, const void* program, std::function<void()> tellOfLoss) {
        const std::lock_guard lock(mutex_);
        senders_[name] = {program, std::move(tellOfLoss)};
    }

    /// Once this returns, the program is told nothing more about the name.
    void forget(const std::string& name, const void* program) {
        const std::lock_guard lock(mutex_);
        const auto newest = senders_.find(name);
        if (newest != senders_.end() && newest->second.program == program) senders_.erase(newest);
    }

private:
    struct Sender {
        const void* program = nullptr;
        std::function<void()> tellOfLoss;
    };

    mutable std::mutex mutex_;
    std::optional<std::vector<std::uint64_t>> preferred_;
    std::unordered_map<std::string, Sender> senders_;
};

}  // namespace cuscope::live
