#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <cuscope/cuda_fwd.hpp>
#include <cuscope/tensor.hpp>

#include <string>
#include <vector>

#include "viewer/base/part.hpp"

namespace cuscope::python {

/// The samples of a Python object, and the stream in which they are made.
struct Array {
    Tensor tensor;
    cudaStream_t stream = nullptr;
    nanobind::object owner;

    /// The owner knows nothing of `stream`, so it must live until the work in it is done.
    bool needsLease = false;

    std::optional<Shard> shard{};

    /// Its stream is recording a CUDA graph, so it has no values yet.
    bool isBeingCaptured() const;
};

/// What `__array_interface__` and `__cuda_array_interface__` describe. `code` is like "f4", or "bfloat16".
Array fromInterface(nanobind::object owner, std::uintptr_t address, const std::string& code,
                    std::vector<std::int64_t> shape, std::vector<std::int64_t> strides, bool onDevice,
                    std::uintptr_t stream);

Tensor tensorOf(const nanobind::ndarray<nanobind::ro>& exported);
Array fromDlpack(const nanobind::ndarray<nanobind::ro>& exported, std::uintptr_t stream, bool needsLease);

/// From its construction until `end`, work in the stream of the first array that is on a GPU may read all the arrays.
/// That stream waits for the others at the start, and they wait for it at the end.
class StreamJoin {
public:
    explicit StreamJoin(std::vector<const Array*> arrays);

    /// Call it with the GIL, once the work is in the stream.
    void end() const;

private:
    std::vector<const Array*> onDevice_;
};

}  // namespace cuscope::python
