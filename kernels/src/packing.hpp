#pragma once

#include "kernels/src/strided.hpp"

// A tensor is packed as words: the widest pieces, of 1 to 16 bytes, that its rows and its alignment allow.
namespace cuscope {

struct alignas(16) WideWord {
    std::uint64_t halves[2];
};

struct ElementAddress {
    const void* address;
    int bytes;

    CUSCOPE_SHARED WideWord read() const {
        WideWord word{};
        memcpy(&word, address, bytes);
        return word;
    }
};

template <class Visitor>
void dispatchWord(int bytes, const Visitor& visit) {
    switch (bytes) {
        case 1: return visit(std::uint8_t{});
        case 2: return visit(std::uint16_t{});
        case 4: return visit(std::uint32_t{});
        case 8: return visit(std::uint64_t{});
        default: return visit(WideWord{});
    }
}

template <class Word>
struct PackTransform {
    Strided words;
    void* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        static_cast<Word*>(out)[words.position(x, y, z)] = *reinterpret_cast<const Word*>(words.address(x, y, z));
    }
};

}  // namespace cuscope
