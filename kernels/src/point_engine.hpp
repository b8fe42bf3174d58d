#pragma once

#include "kernels/src/point_maths.hpp"

namespace cuscope {

/// Engine's counterpart for points.
class PointEngine {
public:
    virtual ~PointEngine() = default;

    virtual void run(const Unprojection& job, cudaStream_t stream) const = 0;
    virtual void run(const PointSifting& job, cudaStream_t stream) const = 0;
    virtual void run(const PointPainting& job, cudaStream_t stream) const = 0;
    virtual void run(const Splatting& job, std::int64_t count, cudaStream_t stream) const = 0;
    virtual Nearest run(const PointSearch& job, cudaStream_t stream) const = 0;
};

const PointEngine& pointEngineFor(Memory memory);
const PointEngine& cudaPointEngine();

/// A Machine is CpuMachine or CudaMachine.
template <class Machine>
class PointEngineOn final : public PointEngine {
public:
    void run(const Unprojection& job, cudaStream_t stream) const override {
        Machine::forEach(job.depth.size, job, stream);
    }
    void run(const PointSifting& job, cudaStream_t stream) const override {
        Machine::forEach(job.points.size, job, stream);
    }
    void run(const PointPainting& job, cudaStream_t stream) const override {
        Machine::forEach(job.cloud.points.size, job, stream);
    }

    void run(const Splatting& job, std::int64_t count, cudaStream_t stream) const override {
        if (count > 0) Machine::forEach({count}, job, stream);
    }

    Nearest run(const PointSearch& job, cudaStream_t stream) const override {
        return Machine::reduce(job.cloud.points.size, job, stream);
    }
};

}  // namespace cuscope
