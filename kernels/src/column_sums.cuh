#pragma once

#include "kernels/src/quad.cuh"

namespace cuscope {

/// How the samples of a row lie. Three planes are summed one by one; four are interleaved as they are loaded.
enum class Packing { packed, threePlanes, fourPlanes };

/// Sums down `Count` columns of samples, weighted by their rows and, if `Weighted`, by their texels' alpha.
template <class T, int Count, int Channels, Packing How, bool Weighted>
struct ColumnSums {
    using Load = Quad<T, Count>;

    /// A byte's bits are read as a subnormal float, 2^-149 times its value, which spares it a conversion.
    static constexpr bool subnormal = sizeof(T) == 1;
    static constexpr float gain = subnormal ? 0x1p110f : 1;
    static constexpr float loss = subnormal ? 0x1p39f : 1;

    __device__ static Footprint amplified(Footprint y) {
        for (float* weight : {&y.firstWeight, &y.innerWeight, &y.lastWeight}) *weight *= gain;
        return y;
    }

    /// The part of the pivot that is taken from each sample. The rest is taken from their mean.
    __device__ static float earlyPivot(float pivot) {
        if constexpr (std::is_integral_v<T> && !subnormal)
            return rintf(clamped<float>(pivot, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
        return subnormal ? 0 : pivot;
    }

    /// `valid` of the samples are inside their row.
    __device__ ColumnSums(const char* top, const Strides& strides, const Footprint& y, int valid, float pivot) {
        constexpr int inFlight = How == Packing::fourPlanes && sizeof(T) == 1 ? 5 : 6;  // More would spill registers.
        const auto rows = static_cast<int>(y.count);
        if (valid < Count) {
#pragma unroll 1
            for (int row = 0; row < rows; ++row, top += strides.y)
                add(fetch(top, strides.channel, valid), y.weight(row), pivot);
            return;
        }
#pragma unroll 1
        for (int row = 0; row < rows; row += inFlight) {
            Load loads[inFlight];
#pragma unroll
            for (int k = 0; k < inFlight; ++k, top += strides.y) {
                if (row + k < rows) loads[k] = fetch(top, strides.channel, Count);
            }
#pragma unroll
            for (int k = 0; k < inFlight; ++k) {
                if (row + k >= rows) break;
                add(loads[k], y.weight(row + k), pivot);
            }
        }
    }

    alignas(16) float sums[Count] = {};

private:
    /// Four planes give a word each.
    __device__ static Load fetch(const char* address, std::int64_t plane, int valid) {
        if constexpr (How == Packing::fourPlanes) {
            Load load;
#pragma unroll
            for (int c = 0; c < 4; ++c) load.words[c] = Quad<T, Count / 4>::at(address + c * plane, valid / 4).words[0];
            return load;
        } else {
            return Load::at(address, valid);
        }
    }

    /// Where a load has the sample of a column.
    __device__ static int placeOf(int column) {
        return How == Packing::fourPlanes ? column % 4 * (Count / 4) + column / 4 : column;
    }

    __device__ void add(const Load& load, float rowWeight, float pivot) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
            // The floor gives a clear area a colour.
            const float weight = Weighted ? rowWeight * fmaxf(load[placeOf(i | 3)], 1e-10f) : rowWeight;
            const bool isFourth = Channels == 4 && i % 4 == 3;
            const float sample = Weighted && isFourth ? (subnormal ? 0x1p-149f : 1)
                                 : subnormal          ? floatFromBits(load.bits(placeOf(i), 0))
                                                      : load.less(placeOf(i), isFourth ? 0 : pivot);
            sums[i] = __fmaf_ieee_rn(weight, sample, sums[i]);
        }
    }
};

}  // namespace cuscope
