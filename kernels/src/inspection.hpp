#pragma once

#include <cuscope/cuda_fwd.hpp>

#include <array>
#include <cstdint>

#include "interop/src/tensor.hpp"

// One pass over a tensor, in a stream that nobody waits for. The results are left in host memory, where any thread or
// process can find them later. They are Findings here, a Summary once the live channel has added the call's name and
// step, and Figures in the viewer's history.
namespace cuscope {

/// Complex numbers count by their magnitudes.
struct Findings {
    // Of the finite values. They are NaN if there are none.
    double min;
    double max;
    double mean;
    std::uint32_t hasNan;
    std::uint32_t hasInfinity;

    std::uint64_t number;  ///< Of the inspection. It is written last.
};

/// The values that spring a trap.
enum class Offence { none, nanOrPlusInfinity, nonFinite };

/// It catches one tensor, and no other until it is zeroed. Only the host, or only one GPU, may use it.
struct Trap {
    std::uint64_t claimed;  ///< By the catch of this number, which may still be copying the tensor.
    std::uint64_t sprung;   ///< The same number, once the copy and all below have been written.
    std::int64_t position;  ///< Of the first offending element, in C order.

    /// What the caller has said about the tensor.
    struct Note {
        std::uint32_t bytes;
        std::array<char, 1404> text;
    } note;
};

/// For a tensor on a GPU, all the pointers are the GPU's.
struct Inspection {
    Findings* findings = nullptr;
    std::uint64_t number = 0;

    Offence offence = Offence::none;
    Trap* trap = nullptr;
    std::uint64_t catchNumber = 0;  ///< Not zero, and given to no other inspection of this process.
    void* copy = nullptr;           ///< Gets the elements in C order if they are caught. It may be null.
    Trap::Note note{};
};

/// The tensor is in host memory, and not empty.
void inspect(const Tensor& tensor, const Inspection& inspection);

/// The same on the current GPU.
void inspect(const Tensor& tensor, const Inspection& inspection, cudaStream_t stream);

}  // namespace cuscope
