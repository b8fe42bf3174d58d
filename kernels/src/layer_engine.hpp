#pragma once

#include "kernels/src/measuring.hpp"
#include "kernels/src/mesh_drawing.hpp"
#include "kernels/src/stroke_drawing.hpp"
#include "kernels/src/tints.hpp"

namespace cuscope {

/// Engine's counterpart for meshes, for what lies over a picture, and for measuring.
class LayerEngine {
public:
    virtual ~LayerEngine() = default;

    /// Changes the pixels of an `area` of a pane, which is a rectangle of the target.
    virtual void tint(const Tint& tint, const Target& target, Rect pane, Rect area, cudaStream_t stream) const = 0;

    virtual void clear(const DepthBuffer& buffer, cudaStream_t stream) const = 0;
    virtual void run(const DepthMerging& job, cudaStream_t stream) const = 0;

    virtual void draw(const Strokes& strokes, const Pen& pen, const DepthBuffer& buffer, cudaStream_t stream) const = 0;
    virtual Nearest find(const Strokes& strokes, const Pen& pen, Vec3 pixel, cudaStream_t stream) const = 0;

    virtual void run(const NormalSumming& job, cudaStream_t stream) const = 0;
    virtual void run(const TriangleListing& job, cudaStream_t stream) const = 0;
    virtual void run(const MeshDrawing& job, cudaStream_t stream) const = 0;
    virtual Nearest run(const FaceSearch& job, cudaStream_t stream) const = 0;

    virtual void run(const LabelCounting& job, cudaStream_t stream) const = 0;
    virtual void run(const LineSampling& job, cudaStream_t stream) const = 0;
    virtual double run(const LongestVector& job, cudaStream_t stream) const = 0;
    virtual StraySearch::Partial run(const StraySearch& job, cudaStream_t stream) const = 0;
};

const LayerEngine& layerEngineFor(Memory memory);
const LayerEngine& cudaLayerEngine();

}  // namespace cuscope
