#pragma once

#include "kernels/src/mesh_drawing.hpp"
#include "viewer/layers/points/cloud_view.hpp"
#include "viewer/layers/scratch.hpp"

namespace cuscope::viewer {

/// Colours the points of one cloud or mesh, and draws them: by kernels into a depth buffer, or through GL.
class CloudPainter {
public:
    /// Call it before either way of drawing. The subject and the view must last until that is done.
    void prepare(const Subject& subject, const CloudView& view, const Display& display, cudaStream_t stream);

    /// For kernels to draw it. Only the first of these allocates.
    void prepareDrawing(cudaStream_t stream);
    void draw(const DepthBuffer& buffer, cudaStream_t stream) const;

    /// False if GL cannot draw it, or on this back end would be slower than kernels.
    bool suitsGl() const;

    /// Makes a geometry the points or the triangles themselves.
    void describe(Geometry& geometry, cudaStream_t stream);

private:
    /// All that the vertices depend on.
    struct Colouring {
        FramePtr frame;
        FramePtr image;
        PartPtr labels;
        const void* first;
        const void* values;
        glm::dmat4 toScene;
        int up;
        PointColour colour;
        Rgba8 plain;
        Range range;
        Colormap colormap;
        float gamma;
        bool logarithmic;

        friend bool operator==(const Colouring&, const Colouring&) = default;
    };

    const View& points() const { return view_->reader.points; }
    bool isTextured() const;
    std::string_view shading() const { return subject_->style.word("mesh.shading"); }
    Rgba8 plainColour() const;

    PartPtr labelColours(cudaStream_t stream) const;
    void writeVertices(const Part* colours, void* out, cudaStream_t stream) const;
    void describeDepth(Geometry& geometry) const;

    /// With vertices of its own, which are made when they are first needed. A cloud is a mesh with no faces.
    Mesh mesh(cudaStream_t stream);

    const Subject* subject_ = nullptr;
    const CloudView* view_ = nullptr;
    Display display_;
    std::optional<Colouring> colouring_;
    PartPtr colours_;
    std::uint64_t version_ = 0;

    Scratch vertexScratch_;
    Scratch normalScratch_;
    Scratch largeFaceScratch_;
    const ColoredPoint* vertices_ = nullptr;  ///< Each is null while it is out of date.
    const std::uint64_t* normals_ = nullptr;
    MeshDrawing drawing_{};
};

}  // namespace cuscope::viewer
