#pragma once

#include <cuscope/handle.hpp>

#include <optional>
#include <vector>

#include "viewer/live/protocol.hpp"

namespace cuscope::live {

/// A reader's hold on a complete frame. The writer never waits, so it may already have passed the hold by:
/// whatever was read counts only if the claim is still intact afterwards.
class Claim {
public:
    /// The newest complete frame of the name that came first. It passes over the keys in `served`, and adds
    /// its own, so that a round of claims ends however fast the writer is.
    static std::optional<Claim> next(Table& table, std::vector<std::uint64_t>& served);

    std::size_t slot() const { return slot_.get() - table_->data(); }
    std::uint64_t block() const { return block_; }
    const FrameHeader& header() const { return header_; }

    bool isIntact() const;

    /// Tells the writer that this frame, and every older one of its name, is of no more use.
    void finish(bool shown = true) const;

private:
    Claim(Table& table, Slot& slot);
    static void release(Slot* slot) noexcept { slot->held = 0; }

    Table* table_;
    detail::Handle<Slot*, release> slot_;
    std::uint64_t frame_;
    std::uint64_t key_;
    std::uint64_t block_;
    FrameHeader header_;
};

}  // namespace cuscope::live
