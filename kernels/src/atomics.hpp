#pragma once

#include <atomic>
#include <cstdint>

#include "interop/src/element.hpp"

// For words that the threads of one loop share, on the GPU or on the host.
namespace cuscope {

/// Gives what the word held before.
CUSCOPE_SHARED std::uint64_t addAtomically(std::uint64_t& word, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(reinterpret_cast<unsigned long long*>(&word), amount);
#else
    return std::atomic_ref(word).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Sets a word that is zero. Gives what it held before.
CUSCOPE_SHARED std::uint64_t claimAtomically(std::uint64_t& word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
    return atomicCAS(reinterpret_cast<unsigned long long*>(&word), 0, value);
#else
    std::uint64_t old = 0;
    std::atomic_ref(word).compare_exchange_strong(old, value);
    return old;
#endif
}

/// Most values lose, and a read tells them so for less than an atomic would.
CUSCOPE_SHARED void lowerAtomically(std::uint64_t& word, std::uint64_t value) {
#ifdef __CUDA_ARCH__
    if (value < word) atomicMin(reinterpret_cast<unsigned long long*>(&word), value);
#else
    const std::atomic_ref shared(word);
    for (std::uint64_t old = shared.load(std::memory_order_relaxed);
         value < old && !shared.compare_exchange_weak(old, value);) {
    }
#endif
}

struct WordFilling {
    std::uint64_t* words;
    std::uint64_t value;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const { words[i] = value; }
};

}  // namespace cuscope
