#include "viewer/layers/points/cloud_painter.hpp"

#include "kernels/src/point_engine.hpp"
#include "kernels/src/volume_engine.hpp"
#include "viewer/layers/top/top_layer.hpp"
#include "viewer/sources/cloud.hpp"

namespace cuscope::viewer {
namespace {

/// On a GPU, kernels draw this many points or triangles faster than GL does.
constexpr std::int64_t kernelsFrom = 30'000;

}  // namespace

void CloudPainter::prepare(const Subject& subject, const CloudView& view, const Display& display, cudaStream_t stream) {
    subject_ = &subject;
    view_ = &view;
    display_ = display;
    const Colouring colouring{subject.frame,
                              subject.colourImage,
                              subject.labels ? subject.labels->part : nullptr,
                              points().data,
                              view.colour == PointColour::values ? valuesOf(subject, view.colour).data : nullptr,
                              view.toScene,
                              view.up,
                              view.colour,
                              plainColour(),
                              visibleRange(display),
                              display.colormap,
                              display.gamma,
                              display.logarithmic};
    if (colouring_ == colouring) return;
    colouring_.reset();
    version_ = newVersion();
    vertices_ = nullptr;
    normals_ = nullptr;
    colours_ = subject.labels && view.colour == PointColour::rgb && points().size.x > 0 ? labelColours(stream)
                                                                                        : subject.frame->colours;
    colouring_ = colouring;
}

bool CloudPainter::isTextured() const {
    const bool hasDepthsColours = view_->colour == PointColour::rgb || view_->colour == PointColour::distance;
    return subject_->frame->depthImage && !subject_->labels && !subject_->frame->transform && hasDepthsColours;
}

Rgba8 CloudPainter::plainColour() const {
    return colourSetting(subject_->style, "points.color", colourInCompany(*subject_));
}

/// Each point has the colour of its label, and one with none is grey.
PartPtr CloudPainter::labelColours(cudaStream_t stream) const {
    const Subject& s = *subject_;
    const Extent size{points().size.x};
    const std::shared_ptr<void> pixels = s.frame->engine().allocate(4 * size.x);
    const Target row(pixels.get(), size, points().memory);
    fillWith(rgba8(110, 114, 122), s.frame->tensor, row, {0, 0, size.x, 1}, stream);
    volumeEngineFor(row.memory)
        .overlay({s.reading.viewOf(s.labels->ids).channel(0), {}, {}, {0, 0, size.x, 1}}, s.labels->styled({1, 0}), row,
                 stream);
    return std::make_shared<Part>(withoutAlpha(row, stream));
}

void CloudPainter::writeVertices(const Part* colours, void* out, cudaStream_t stream) const {
    const PointColour colour = view_->colour;
    const auto* rgb = static_cast<const std::uint8_t*>(colours != nullptr ? colours->tensor.data : nullptr);
    const bool hasValues = colour == PointColour::values || colour == PointColour::intensity;
    Range range = visibleRange(display_);
    if (colour == PointColour::height && view_->upward()[view_->upAxis()] < 0) std::swap(range.lo, range.hi);
    pointEngineFor(points().memory)
        .run(PointPainting{view_->reader, colour, rgb, plainColour(),
                           hasValues ? Numbers(valuesOf(*subject_, colour)) : Numbers{}, affineOf(view_->toWorld),
                           view_->upAxis(), range, Tone(display_), static_cast<ColoredPoint*>(out)},
             stream);
}

Mesh CloudPainter::mesh(cudaStream_t stream) {
    const Subject& s = *subject_;
    const std::int64_t count = points().size.x;
    if (vertices_ == nullptr) {
        PartPtr colours = colours_;
        if (s.frame->depthImage && !s.labels && view_->colour == PointColour::rgb)
            colours = std::make_shared<Part>(coloursFor(s.frame->depthImage->view().size, *s.colourImage, stream));
        auto* vertices = vertexScratch_.reserve<ColoredPoint>(count, points().memory);
        if (count > 0) writeVertices(colours.get(), vertices, stream);
        vertices_ = vertices;
    }
    // The lamp is a little above the eye, and to its left.
    const RayCamera& camera = view_->camera;
    Mesh mesh{vertices_, count, facesOf(s), nullptr,
              normalize(camera.forward + 0.3f * normalize(camera.right) + 0.4f * normalize(camera.down))};
    if (mesh.faces.rows() == 0 || shading() != "smooth") return mesh;
    if (normals_ == nullptr) {
        auto* sums = normalScratch_.reserve<std::uint64_t>(count, points().memory);
        layerEngineFor(points().memory).run(NormalSumming{mesh, sums}, stream);
        normals_ = sums;
    }
    mesh.normals = normals_;
    return mesh;
}

void CloudPainter::prepareDrawing(cudaStream_t stream) {
    const Memory memory = points().memory;
    drawing_ = {mesh(stream), {view_->camera, subject_->size}, view_->style.nearest};
    drawing_.largeFaces =
        largeFaceScratch_.reserve<std::uint64_t>(memory == Memory::device ? 1 + drawing_.mesh.faces.rows() : 1, memory);
}

void CloudPainter::draw(const DepthBuffer& buffer, cudaStream_t stream) const {
    MeshDrawing job = drawing_;
    job.buffer = buffer;
    const Memory memory = points().memory;
    if (job.mesh.faces.rows() == 0) {
        pointEngineFor(memory).run(Splatting{job.mesh.vertices, job.projection, view_->style, buffer},
                                   job.mesh.vertexCount, stream);
    } else if (shading() == "wireframe") {
        const Pen pen{{0, 0, buffer.width, buffer.height}, 1, job.nearest, job.projection};
        layerEngineFor(memory).draw(Wireframe{job.mesh}, pen, buffer, stream);
    } else {
        layerEngineFor(memory).run(job, stream);
    }
}

bool CloudPainter::suitsGl() const {
    const std::int64_t faces = facesOf(*subject_).rows();
    const std::optional<bool> wantsKernels = subject_->state.cloud.splats;
    if (faces > 0) return shading() != "wireframe" && !wantsKernels.value_or(faces >= kernelsFrom);
    if (subject_->frame->depthImage && !subject_->labels) return isTextured();
    return points().memory == Memory::host || !wantsKernels.value_or(points().size.x >= kernelsFrom);
}

void CloudPainter::describe(Geometry& geometry, cudaStream_t stream) {
    geometry.vertices = points().size.x;
    geometry.version = version_;
    if (isTextured()) return describeDepth(geometry);
    if (facesOf(*subject_).rows() == 0) {
        geometry.primitive = Geometry::Primitive::colouredPoints;
        geometry.fill = [this](const Target&, void* vertices, cudaStream_t in) {
            writeVertices(colours_.get(), vertices, in);
        };
        return;
    }
    const Mesh all = mesh(stream);
    geometry.primitive = Geometry::Primitive::triangles;
    geometry.vertices = 3 * all.faces.rows();
    geometry.fill = [all](const Target& texture, void* vertices, cudaStream_t in) {
        layerEngineFor(texture.memory).run(TriangleListing{all, static_cast<ColoredPoint*>(vertices)}, in);
    };
}

/// With no colour image, the depth image itself is the texture.
void CloudPainter::describeDepth(Geometry& geometry) const {
    const Frame& frame = *subject_->frame;
    const bool coloured = view_->colour == PointColour::rgb;
    const View image = (coloured ? subject_->colourImage : frame.depthImage)->view();
    Display shading = coloured ? subject_->colourImage->nominalDisplay() : display_;
    if (!coloured)
        shading.range = {display_.range.lo / frame.depthCamera.scale, display_.range.hi / frame.depthCamera.scale};
    shading.markNonFinite = false;

    geometry.primitive = Geometry::Primitive::texturedPoints;
    geometry.textureSize = image.size;
    geometry.shift = -view_->framing.sphere.centre;  // They are made in the camera's own frame.
    geometry.fill = [depth = frame.depthImage->view(), camera = frame.depthCamera, image, shading](
                        const Target& texture, void* vertices, cudaStream_t stream) {
        unproject(depth, camera, {camera.intrinsics, depth.size}, static_cast<TexturedPoint*>(vertices), stream);
        convert(image, texture, shading, stream);
    };
}

}  // namespace cuscope::viewer
