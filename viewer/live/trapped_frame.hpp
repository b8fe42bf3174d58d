#pragma once

#include <cuscope/show.hpp>

#include <optional>
#include <string>

#include "viewer/live/protocol.hpp"

namespace cuscope::live {

/// The frame that has sprung a trap of a table. The program may set the trap again, so whatever was read of the frame
/// counts only if the catch is still intact afterwards.
class TrappedFrame {
public:
    /// Of those in all the traps, the one of the earliest call. Throws an InputError if its note is broken.
    static std::optional<TrappedFrame> first(Table& table);

    std::uint64_t number() const { return number_; }
    const std::string& description() const { return description_; }

    /// The index of its trap block. None if there was no memory for one.
    std::optional<std::size_t> block() const { return block_; }
    std::int64_t bytes() const { return bytes_; }

    NonFinite element() const;
    bool isIntact() const { return std::atomic_ref(trap_->sprung).fetch_add(0) == number_; }

private:
    TrappedFrame(Trap& trap, std::uint64_t number);

    Trap* trap_;
    std::uint64_t number_;
    std::string description_;
    std::optional<std::size_t> block_;
    std::int64_t bytes_ = 0;
};

}  // namespace cuscope::live
