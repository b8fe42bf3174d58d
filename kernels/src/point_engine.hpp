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
    virtual void run(const Splatting& job, std::int64_t count, const Target& target, cudaStream_t stream) const = 0;

    /// An index, or -1.
    virtual std::int64_t run(const PointSearch& job, cudaStream_t stream) const = 0;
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

    void run(const Splatting& job, std::int64_t count, const Target& target, cudaStream_t stream) const override {
        const Extent size{job.width, job.height};
        Machine::forEach({size.count()}, KeyClearing{job.keys}, stream);
        if (count > 0) Machine::forEach({count}, job, stream);
        Machine::shade(SplatShader{job}, target, size, stream);
    }

    std::int64_t run(const PointSearch& job, cudaStream_t stream) const override {
        return Machine::reduce(job.cloud.points.size, job, stream).index;
    }
};

}  // namespace cuscope
