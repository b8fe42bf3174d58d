#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

namespace cuscope::test {

inline constexpr std::array allTypes{Type::boolean, Type::u8,  Type::i8,  Type::u16,    Type::i16,
                                     Type::u32,     Type::i32, Type::u64, Type::i64,    Type::f16,
                                     Type::bf16,    Type::f32, Type::f64, Type::f8e4m3, Type::f8e5m2};

enum class Arrangement { packed, planar, pitched, flipped, reversedChannels, transposed, broadcastRows, offset };
inline constexpr std::array allArrangements{
    Arrangement::packed,           Arrangement::planar,     Arrangement::pitched,       Arrangement::flipped,
    Arrangement::reversedChannels, Arrangement::transposed, Arrangement::broadcastRows, Arrangement::offset};

/// Random whole numbers within `range()`, which every type holds exactly, stored with no help from the library.
class TypedSamples {
public:
    TypedSamples(Type type, Extent size, int channels, Arrangement arrangement, unsigned seed = 1)
        : view{nullptr, type, size, channels, {}, Memory::host} {
        const std::int64_t element = sizeOf(type);
        const std::int64_t texel = element * channels;
        const std::int64_t row = texel * size.x;
        std::int64_t start = 0;
        Strides& s = view.strides = {texel, row, (row + 5 * element) * size.y, element};
        switch (arrangement) {
            case Arrangement::packed: s.z = row * size.y; break;
            case Arrangement::planar:
                s = {element, element * size.x, element * size.x * size.y, element * size.count()};
                break;
            case Arrangement::pitched: s.y += 5 * element; break;
            case Arrangement::flipped: start = row * (size.y - 1), s.y = -row; break;
            case Arrangement::reversedChannels: start = texel - element, s.channel = -element; break;
            case Arrangement::transposed: s.x = texel * size.y, s.y = texel; break;
            case Arrangement::broadcastRows: s.y = 0; break;
            case Arrangement::offset: start = element; break;
        }
        storage_.resize((row + 5 * element) * size.y * size.z / 8 + 2);
        values_.resize(8 * storage_.size());
        view.data = reinterpret_cast<char*>(storage_.data()) + start;

        std::mt19937 random(seed);
        const auto count = static_cast<unsigned>(range().hi - range().lo) + 1;
        for (std::int64_t i = 0; i < size.count() * channels; ++i) {
            const std::int64_t t = i / channels;
            const std::int64_t at =
                offsetOf(t % size.x, t / size.x % size.y, t / size.x / size.y, static_cast<int>(i % channels));
            values_[at] = range().lo + static_cast<double>(random() % count);
            store(reinterpret_cast<char*>(storage_.data()) + at, values_[at]);
        }
    }

    Range range() const {
        const Type t = view.type;
        if (t == Type::boolean) return {0, 1};
        if (t == Type::f8e4m3 || t == Type::f8e5m2) return {-7, 8};
        return t == Type::u8 || t == Type::u16 || t == Type::u32 || t == Type::u64 ? Range{3, 250} : Range{-100, 120};
    }

    double at(std::int64_t x, std::int64_t y, std::int64_t z, int c) const { return values_[offsetOf(x, y, z, c)]; }

    View view;

private:
    std::int64_t offsetOf(std::int64_t x, std::int64_t y, std::int64_t z, int c) const {
        const Strides& s = view.strides;
        const std::int64_t start = static_cast<const char*>(view.data) - reinterpret_cast<const char*>(storage_.data());
        return start + x * s.x + y * s.y + z * s.z + c * s.channel;
    }

    void store(char* address, double value) const {
        const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
        const std::uint32_t half =
            value == 0 ? 0 : (single >> 16 & 0x8000U) | ((single >> 13 & 0x3ffffU) - (112U << 10));
        auto bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
        if (view.type == Type::boolean) bits *= 7;
        if (view.type == Type::f16) bits = half;
        if (view.type == Type::f8e5m2) bits = half >> 8;
        if (view.type == Type::f8e4m3 && value != 0)
            bits = (single >> 24 & 0x80U) | ((single >> 20 & 0x7ffU) - (120U << 3));
        if (view.type == Type::bf16) bits = single >> 16;
        if (view.type == Type::f32) bits = single;
        if (view.type == Type::f64) bits = std::bit_cast<std::uint64_t>(value);
        static_assert(std::endian::native == std::endian::little);
        std::memcpy(address, &bits, sizeOf(view.type));
    }

    std::vector<std::uint64_t> storage_;
    std::vector<double> values_;  ///< By byte offset.
};

}  // namespace cuscope::test
