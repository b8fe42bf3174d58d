#pragma once

#include "kernels/src/layer_engine.hpp"

namespace cuscope {

/// A Machine is CpuMachine or CudaMachine.
template <class Machine>
class LayerEngineOn final : public LayerEngine {
public:
    void tint(const Tint& tint, const Target& target, Rect pane, Rect area, cudaStream_t stream) const override {
        if (area.width > 0 && area.height > 0)
            std::visit([&](const auto& shader) { Machine::tint(shader, target, pane, area, stream); }, tint);
    }

    void clear(const DepthBuffer& buffer, cudaStream_t stream) const override {
        forEach({std::int64_t{buffer.width} * buffer.height}, WordFilling{buffer.keys, DepthBuffer::empty}, stream);
    }

    void run(const DepthMerging& job, cudaStream_t stream) const override {
        forEach({job.into.width, job.into.height}, job, stream);
    }

    void draw(const Strokes& strokes, const Pen& pen, const DepthBuffer& buffer, cudaStream_t stream) const override {
        const auto drawAll = [&]<class Source>(const Source& source) {
            // Where there are millions of strokes, they are short, and fill the GPU by themselves.
            const int lanes = isGpu && source.count() < 1 << 20 ? 32 : 1;
            forEach({lanes, source.count()}, StrokeDrawing<Source>{source, pen, buffer, lanes}, stream);
        };
        std::visit(drawAll, strokes);
    }

    Nearest find(const Strokes& strokes, const Pen& pen, Vec3 pixel, cudaStream_t stream) const override {
        const auto search = [&]<class Source>(const Source& source) {
            return reduce({source.count()}, StrokeSearch<Source>{{}, source, pen, pixel}, stream);
        };
        return std::visit(search, strokes);
    }

    void run(const NormalSumming& job, cudaStream_t stream) const override {
        forEach({job.mesh.vertexCount}, WordFilling{job.sums, 0}, stream);
        forEach({job.mesh.faces.rows()}, job, stream);
    }

    void run(const TriangleListing& job, cudaStream_t stream) const override {
        forEach({job.mesh.faces.rows()}, job, stream);
    }

    void run(const MeshDrawing& job, cudaStream_t stream) const override {
        forEach({1}, WordFilling{job.largeFaces, 0}, stream);
        forEach({job.mesh.faces.rows()}, SmallFaceDrawing{job, isGpu ? 48 : INT64_MAX}, stream);
        if constexpr (isGpu) forEach({LargeFaceDrawing::threads}, LargeFaceDrawing{job}, stream);
    }

    Nearest run(const FaceSearch& job, cudaStream_t stream) const override {
        return reduce({job.mesh.faces.rows()}, job, stream);
    }

    void run(const LabelCounting& job, cudaStream_t stream) const override {
        constexpr std::int64_t words = 2 * std::int64_t{LabelCounting::slots + 1};
        forEach({words}, WordFilling{reinterpret_cast<std::uint64_t*>(job.table), 0}, stream);
        const Extent size = job.ids.size;
        forEach({(size.x + LabelCounting::run - 1) / LabelCounting::run, size.y, size.z}, job, stream);
    }

    void run(const LineSampling& job, cudaStream_t stream) const override {
        forEach({job.view.channels, job.count}, job, stream);
    }

    double run(const LongestVector& job, cudaStream_t stream) const override {
        return reduce({job.vectors.shape[1], job.vectors.shape[0]}, job, stream).length;
    }

    StraySearch::Partial run(const StraySearch& job, cudaStream_t stream) const override {
        return reduce({job.indices.rows()}, job, stream);
    }

private:
    static constexpr bool isGpu = Machine::memory == Memory::device;

    // Unlike the machine's own, these two take a size of nothing.
    template <class Job>
    static void forEach(Extent size, const Job& job, cudaStream_t stream) {
        if (size.count() > 0) Machine::forEach(size, job, stream);
    }

    template <class Job>
    static typename Job::Partial reduce(Extent size, const Job& job, cudaStream_t stream) {
        return size.count() > 0 ? Machine::reduce(size, job, stream) : typename Job::Partial{};
    }
};

}  // namespace cuscope
