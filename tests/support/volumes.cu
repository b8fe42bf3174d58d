#include "tests/support/volumes.hpp"

#include "tests/support/in_kernel.cuh"

namespace cuscope::test {
namespace {

struct Read {
    Sampler3D sampler;
    Vec3 t;
    __device__ Reading operator()() const { return readingAt(sampler, t); }
};

}  // namespace

Reading readInKernel(const Sampler3D& sampler, Vec3 t) { return inKernel<Reading>(Read{sampler, t}); }

}  // namespace cuscope::test
