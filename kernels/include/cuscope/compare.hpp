#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/tensor_of.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace cuscope {

/// An element is wrong if |actual - expected| > atol + rtol |expected|. An infinity is right only if it is expected,
/// and a NaN is always wrong, unless `equalNan` allows it where one is expected.
struct Tolerance {
    double rtol = 0;
    double atol = 0;
    bool equalNan = false;

    friend constexpr bool operator==(const Tolerance& a, const Tolerance& b) {
        return a.rtol == b.rtol && a.atol == b.atol && a.equalNan == b.equalNan;
    }
    friend constexpr bool operator!=(const Tolerance& a, const Tolerance& b) { return !(a == b); }
};

/// What `compare` has found. It is true if no element is wrong.
struct Verdict {
    /// The largest error of one kind, among the wrong elements that are finite on both sides. With none it is 0.
    struct Worst {
        double error = 0;
        std::vector<std::int64_t> index;
    };

    std::int64_t wrong = 0;
    Worst absolute;
    Worst relative;
    Worst ulps;  ///< In units of the expected value's last place, in the coarser of the two types.

    /// The lowest and the highest index of a wrong element, on each axis.
    std::vector<std::int64_t> lowest;
    std::vector<std::int64_t> highest;

    /// Such as "only the last 8 columns (axis 1) are wrong". Empty unless there plainly is one.
    std::string pattern;

    /// All of that, in a few lines that each end with a newline. Empty if no element is wrong.
    std::string report;

    explicit operator bool() const { return wrong == 0; }
};

/// Tests two tensors of one shape and any two types, after the work in `stream`, and waits for the result. It runs on
/// the GPU if either is there, and first copies the other there if that is on the host.
/// Throws an InputError if the shapes differ, or a tolerance is negative.
[[nodiscard]] Verdict compare(const Tensor& actual, const Tensor& expected, Tolerance tolerance = {},
                              cudaStream_t stream = nullptr);

/// The same for two pointers or containers.
template <class Actual, class Expected>
[[nodiscard]] Verdict compare(const Actual& actual, const Expected& expected, const Shape& shape, Tolerance tolerance,
                              cudaStream_t stream = nullptr) {
    return compare(tensorOf(actual, shape), tensorOf(expected, shape), tolerance, stream);
}

}  // namespace cuscope
