#include "viewer/io/formats/lzf.hpp"

#include <algorithm>

#include "viewer/io/unpacker.hpp"

namespace cuscope::io {
namespace {

constexpr std::int64_t longestReach = 1 << 13;

}  // namespace

std::span<const std::byte> LzfReader::next(std::int64_t count) {
    const std::int64_t stale = std::max<std::int64_t>(given_ - longestReach, 0);
    unpacked_.erase(unpacked_.begin(), unpacked_.begin() + stale);
    given_ += count - stale;
    while (std::ssize(unpacked_) < given_) unpackRun();
    return std::span(unpacked_).subspan(given_ - count, count);
}

void LzfReader::skip(std::int64_t count) {
    constexpr std::int64_t step = 1 << 16;
    for (; count > 0; count -= step) next(std::min(count, step));
}

void LzfReader::finish() const {
    if (given_ < std::ssize(unpacked_) || input_.position() < end_) throwDamaged("PCD", expandsTooFar);
}

/// A run's first byte has a length in its top three bits. With 0 there, the other five count literal bytes. Otherwise
/// they are the high part of the distance back to the bytes that it repeats.
void LzfReader::unpackRun() {
    const int code = input_.byte();
    const std::int64_t start = std::ssize(unpacked_);
    if (code < 32) {
        unpacked_.resize(start + code + 1);
        input_.read(&unpacked_[start], code + 1);
    } else {
        const int length = 2 + (code >> 5) + (code >> 5 == 7 ? input_.byte() : 0);
        const int distance = 1 + ((code & 31) << 8 | input_.byte());
        if (distance > start) throwDamaged("PCD", "its compressed points refer to bytes before their start");
        unpacked_.resize(start + length);
        std::byte* run = &unpacked_[start];
        for (int i = 0; i < length; ++i) run[i] = run[i - distance];  // A run may repeat its own start.
    }
    if (input_.position() > end_) throwDamaged("PCD", "its compressed points end early");
}

}  // namespace cuscope::io
