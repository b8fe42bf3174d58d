#pragma once

#include <cuscope/device_buffer.hpp>

#include "kernels/src/launch.cuh"

namespace cuscope::test {

template <class Result, class Function>
__global__ void evaluateKernel(Function function, Result* result) {
    *result = function();
}

/// What a function object returns in one thread of the GPU.
template <class Result, class Function>
Result inKernel(const Function& function) {
    const DeviceBuffer buffer(sizeof(Result));
    launch(evaluateKernel<Result, Function>, {1, 1}, nullptr, function, buffer.data<Result>());
    Result result{};
    buffer.download(&result, sizeof result);
    return result;
}

}  // namespace cuscope::test
