#pragma once

#include "kernels/src/quad_readers.cuh"

namespace cuscope {

constexpr int lanes = 32;

/// Where a sample finds the alpha that it is weighted by.
enum class AlphaAt { nowhere, secondSample, fourthSample, fourthPlane };

/// What is done to the samples of a type before they are summed.
template <class T>
struct Summands {
    using R = Real<T>;

    /// A byte's bits are read as a subnormal float, 2^-149 times its value, which spares it a conversion. Its weight
    /// has the gain, and `loss` makes up for both.
    static constexpr bool isSubnormal = sizeof(T) == 1 && Quad<T>::isSmallInteger;
    static constexpr float gain = isSubnormal ? 0x1p110f / Quad<T>::unit : 1;
    static constexpr float loss = isSubnormal ? 0x1p39f : 1;

    /// The part of a pivot that is taken from each sample. The rest is taken from their mean.
    __device__ static R earlyPartOf(R pivot) {
        if constexpr (isSubnormal) {
            return -static_cast<float>(Quad<T>::bias);
        } else if constexpr (sizeof(T) == 1) {
            return 0;  // So few digits are in no danger from a sum.
        } else if constexpr (Quad<T>::isSmallInteger) {
            return rintf(clamped<float>(pivot, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
        } else {
            return pivot;
        }
    }
};

/// One lane's sums down the columns of a few quads, weighted by their rows and by any alpha.
template <class T, AlphaAt Where, class Reader>
class ColumnSums {
public:
    using R = Real<T>;
    static constexpr bool isWeighted = Where != AlphaAt::nowhere;
    static constexpr bool isInPlanes = Where == AlphaAt::fourthPlane;
    static constexpr bool isStrided = std::is_same_v<Reader, StridedQuads<T>>;

    /// They lie a warp's quads apart, or else one in each plane.
    static constexpr int quads = isInPlanes ? 4 : std::max(1, 4 / Reader::registers);

    /// For loads that are under way. With more, others would spill, and a strided reader's addresses need some too.
    static constexpr int freeRegisters = !isStrided ? 24 : sizeof(T) == 1 ? 20 : 16;

    /// The rows that are loaded at once.
    static constexpr int inFlight = std::min(freeRegisters / (quads * Reader::registers), 6);

    /// Only the first `wanted` quads are read. The footprint has the gain. Each of a quad's samples has its pivot.
    __device__ ColumnSums(const Reader& reader, const char* top, int inRow, const Strides& strides, const Footprint& y,
                          int wanted, const R (&pivots)[4]) {
        float weight = y.firstWeight;
#pragma unroll 1
        for (int left = static_cast<int>(y.count) - 1;; left -= inFlight) {
            typename Reader::Loaded loads[inFlight][quads]{};
            const std::int64_t planeStep = isInPlanes ? strides.channel : 0;
            unsigned address = lowBitsOf(top);
#pragma unroll
            for (int j = 0; j < inFlight; ++j, top += strides.y) {
#pragma unroll
                for (int k = 0; k < quads; ++k) {
                    if ((j == 0 || j <= left) && (k == 0 || k < wanted))
                        loads[j][k] = reader.load(top + k * planeStep, isInPlanes ? 0 : k * lanes, inRow);
                }
            }
#pragma unroll
            for (int j = 0; j < inFlight; ++j, address += strides.y) {
                Quad<T> ofRow[quads];
#pragma unroll
                for (int k = 0; k < quads; ++k) ofRow[k] = Reader::quadOf(loads[j][k], address + k * planeStep);
                add(ofRow, weight, pivots);
                if (j == left) return;
                weight = j + 1 == left ? y.lastWeight : y.innerWeight;
            }
        }
    }

    /// The address is aligned to 16 bytes.
    __device__ void store(int quad, R* to) const {
        const R* sums = sums_[quad];
        if constexpr (std::is_same_v<R, float>) {
            *reinterpret_cast<float4*>(to) = make_float4(sums[0], sums[1], sums[2], sums[3]);
        } else {
            for (int i = 0; i < 4; i += 2) *reinterpret_cast<double2*>(to + i) = make_double2(sums[i], sums[i + 1]);
        }
    }

private:
    __device__ void add(const Quad<T> (&loads)[quads], float rowWeight, const R (&pivots)[4]) {
#pragma unroll
        for (int k = 0; k < quads; ++k) {
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const int alphaQuad = Where == AlphaAt::fourthPlane ? 3 : k;
                const int alphaSample = Where == AlphaAt::secondSample ? i | 1 : Where == AlphaAt::fourthSample ? 3 : i;
                R weight = rowWeight;
                // The small term gives a clear area a colour.
                if constexpr (isWeighted) weight = fmaf(rowWeight, loads[alphaQuad][alphaSample], rowWeight * 1e-10f);
                const bool isAlpha = isWeighted && k == alphaQuad && i == alphaSample;
                R& sum = sums_[k][i];
                if constexpr (Summands<T>::isSubnormal) {
                    sum = __fmaf_ieee_rn(weight, isAlpha ? 0x1p-149f : floatFromBits(loads[k].bits(i, 0)), sum);
                } else {
                    sum += weight * (isAlpha ? 1 : loads[k].less(i, pivots[i]));
                }
            }
        }
    }

    R sums_[quads][4]{};
};

}  // namespace cuscope
