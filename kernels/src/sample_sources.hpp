#pragma once

#include "kernels/src/moments.hpp"
#include "kernels/src/strided.hpp"
#include "kernels/src/unroll.hpp"

// A source gives a tensor's samples to a reduction, in no promised order. `fetch` loads a few, `forEach` calls
// `visit(channel, value)` for those, and `addTo` adds them to the moments of their channels.
namespace cuscope {

/// Stands for the rare element types, which share one loop and are read through a switch.
struct AnyElement {
    double value;
};

/// Like `dispatch`, but with an AnyElement for each rare type.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Visitor>
CUSCOPE_SHARED decltype(auto) dispatchCommon(Type type, Visitor&& visit) {
    switch (type) {
        case Type::u8: return visit(std::uint8_t{});
        case Type::u16: return visit(std::uint16_t{});
        case Type::i16: return visit(std::int16_t{});
        case Type::f16: return visit(Float16{});
        case Type::bf16: return visit(BFloat16{});
        case Type::f32: return visit(float{});
        case Type::f64: return visit(double{});
        default: return visit(AnyElement{});
    }
}

/// The positions of a tensor, each with the samples of up to four channels.
struct Texels {
    Strided positions;
    int channels = 1;
    std::int64_t channelStride = 0;
};

/// Any strides, a texel at a time.
template <class T, int MostChannels>
struct TexelSource {
    using R = Real<T>;
    static constexpr bool isRare = std::is_same_v<T, AnyElement>;
    static constexpr int mostChannels = MostChannels;
    static constexpr int inFlight = isRare ? 1 : 32 / sizeof(R);
    struct Samples {
        R channel[MostChannels];
    };

    Texels texels;

    CUSCOPE_SHARED Extent size() const { return texels.positions.size; }

    TexelSource reversed() const {
        TexelSource result = *this;
        result.texels.positions.data += (size().x - 1) * texels.positions.strideX;
        result.texels.positions.strideX *= -1;
        return result;
    }

    CUSCOPE_SHARED Samples fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const char* address = texels.positions.address(x, y, z);
        Samples samples{};
        for (int c = 0; c < MostChannels; ++c) {
            if (c > 0 && c >= texels.channels) continue;
            if constexpr (isRare) {
                samples.channel[c] = loadDouble(texels.positions.type, address + c * texels.channelStride);
            } else {
                samples.channel[c] = load<T>(address + c * texels.channelStride);
            }
        }
        return samples;
    }

    template <class Visit>
    CUSCOPE_SHARED void forEach(const Samples& samples, const Visit& visit) const {
        for (int c = 0; c < MostChannels; ++c) {
            if (c == 0 || c < texels.channels) visit(c, samples.channel[c]);
        }
    }

    CUSCOPE_SHARED void addTo(ChannelMoments<R, MostChannels>& moments, const Samples& samples, double scale) const {
        for (int c = 0; c < MostChannels; ++c) {
            if (c > 0 && c >= texels.channels) break;
            if constexpr (std::is_integral_v<T>) {
                moments.channel[c].addFinite(samples.channel[c], scale);
            } else {
                moments.channel[c].add(samples.channel[c], scale);
            }
        }
    }
};

/// The tuned case of a GPU: packed texels in one aligned run. A group of them fills 16 bytes for each channel.
template <class T, int Channels = 1>
class VectorSource {
public:
    using R = Real<T>;
    static constexpr int mostChannels = Channels;
    static constexpr int inFlight = Channels == 1 ? 4 : 2;
    static constexpr int length = 16 / sizeof(T);  ///< The texels of a group.
    struct alignas(16) Group {
        std::uint32_t words[4 * Channels];
    };
    struct Samples {
        Group group;
        bool bringsTail;  ///< One group also stands for the texels after the last whole one.
    };

    static bool fits(const Texels& texels) {
        const Strided& run = texels.positions;
        return texels.channels == Channels && (Channels == 1 || texels.channelStride == sizeof(T)) &&
               run.size.x == run.size.count() && run.size.x >= length && run.strideX == Channels * sizeof(T) &&
               reinterpret_cast<std::uintptr_t>(run.data) % 16 == 0;
    }

    explicit VectorSource(const Strided& run)
        : first_(reinterpret_cast<const Group*>(run.data)),
          tail_(reinterpret_cast<const T*>(first_ + run.size.x / length)),
          groups_(run.size.x / length),
          tailLength_(static_cast<int>(run.size.x % length)) {}

    CUSCOPE_SHARED Extent size() const { return {groups_}; }

    VectorSource reversed() const {
        VectorSource result = *this;
        result.first_ += (groups_ - 1) * step_;
        result.step_ = -step_;
        return result;
    }

    CUSCOPE_SHARED Samples fetch(std::int64_t x, std::int64_t, std::int64_t) const {
        return {first_[x * step_], x == 0};
    }

    CUSCOPE_SHARED const void* address(std::int64_t x) const { return &first_[x * step_]; }

    template <class Visit>
    CUSCOPE_SHARED void forEach(const Samples& samples, const Visit& visit) const {
        R values[Channels][length];
        unpack(samples.group, values);
        for (int i = 0; i < Channels * length; ++i) visit(i / length, values[i / length][i % length]);
        forEachInTail(samples, visit);
    }

    CUSCOPE_SHARED void addTo(ChannelMoments<R, Channels>& moments, const Samples& samples, double scale) const {
        R values[Channels][length];
        unpack(samples.group, values);
        for (int c = 0; c < Channels; ++c) moments.channel[c].addAll(values[c], scale);
        forEachInTail(samples, [&](int channel, R value) { moments.channel[channel].add(value, scale); });
    }

private:
    CUSCOPE_SHARED static void unpack(const Group& group, R (&values)[Channels][length]) {
        T stored[Channels * length];
        memcpy(stored, &group, sizeof stored);
        for (int i = 0; i < Channels * length; ++i) values[i % Channels][i / Channels] = static_cast<R>(stored[i]);
    }

    template <class Visit>
    CUSCOPE_SHARED void forEachInTail(const Samples& samples, const Visit& visit) const {
        if (!samples.bringsTail) return;
        CUSCOPE_NO_UNROLL
        for (int i = 0; i < tailLength_; ++i) {
            for (int c = 0; c < Channels; ++c) visit(c, static_cast<R>(tail_[Channels * i + c]));
        }
    }

    const Group* first_;
    const T* tail_;
    std::int64_t groups_;
    std::int64_t step_ = 1;
    int tailLength_;
};

}  // namespace cuscope
