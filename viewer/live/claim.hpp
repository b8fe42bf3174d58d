#pragma once

#include <cuscope/handle.hpp>

#include <optional>
#include <string>

#include "viewer/live/protocol.hpp"

namespace cuscope::live {

/// A reader's hold on a complete frame. The writer never waits, so it may already have passed the hold by:
/// whatever was read counts only if the claim is still intact afterwards.
class Claim {
public:
    /// The newest complete frame of the name with this record and this first call, unless it has been taken.
    static std::optional<Claim> newest(Table& table, std::size_t name, std::uint64_t firstCall);

    const FrameId& id() const { return id_; }
    const Slot::Contents& contents() const { return contents_; }
    const std::string& description() const { return description_; }

    bool isIntact() const;

    /// Tells the writer that this frame, and every older one of its name, is of no more use.
    void finish() const;

private:
    Claim(Table& table, std::size_t name, std::size_t slot);
    static void release(Slot* slot) noexcept { slot->held = 0; }

    Table* table_;
    detail::Handle<Slot*, release> slot_;
    FrameId id_;
    Slot::Contents contents_{};
    std::string description_;
};

}  // namespace cuscope::live
