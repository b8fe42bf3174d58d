#include "viewer/layers/rays/media.hpp"

#include <fmt/format.h>
#include <glm/gtc/matrix_transform.hpp>

#include <numeric>

namespace cuscope::viewer {
namespace {

glm::dvec3 sizeOf(const View& view) { return {view.size.x, view.size.y, view.size.z}; }

/// `depth` is how opaque the top of the range is, over the volume's diagonal.
void makeGlow(Medium& medium, Display display, const View& voxels, const glm::dmat4& toTexels, double depth) {
    const auto [lo, hi] = visibleRange(display);
    medium.lo = static_cast<float>(lo);
    medium.perValue = static_cast<float>(1 / (hi - lo));
    medium.palette = display.colormap == Colormap::grey ? Palette{2, {0x505050, 0xffffff}} : Tone(display).palette;
    medium.extinction = static_cast<float>(depth / glm::length(glm::inverse(toTexels) * glm::dvec4(sizeOf(voxels), 0)));
}

}  // namespace

Medium* Media::add(MediaShader& shader, Texture& texture, const PartPtr& owner, const View& voxels,
                   const Subject& subject, const Viewpoint& viewpoint, cudaStream_t stream) {
    if (shader.count == MediaShader::capacity)
        throw InputError(
            fmt::format("a scene has at most {} volumes, counting their labels and heat", MediaShader::capacity));
    const Texture3D* made = texture.get({owner, voxels.data}, subject.background, stream, [=](cudaStream_t in) {
        const Vec3 spacing{static_cast<float>(owner->spacing[0]), static_cast<float>(owner->spacing[1]),
                           static_cast<float>(owner->spacing[2])};
        return Texture3D(voxels, {spacing, {}, {Edge::clamp, Edge::clamp, Edge::clamp}}, in);
    });
    if (made == nullptr) return nullptr;

    const glm::dmat4 toTexture = glm::scale(glm::dmat4(1), 1.0 / sizeOf(voxels)) * viewpoint.toTexels;
    const auto moved = [&](Vec3 v, double weight) {
        const glm::vec3 result = toTexture * glm::dvec4(v.x, v.y, v.z, weight);
        return Vec3{result.x, result.y, result.z};
    };
    const RayCamera& camera = viewpoint.camera;
    const float pixel = 2 / static_cast<float>(subject.size.y);
    Medium& medium = shader.media[shader.count++];
    medium.sampler = made->sampler();
    medium.grid = detail::Volume::of(*made).fine;
    medium.eye = moved(camera.eye, 1);
    medium.right = moved(pixel * camera.right, 0);
    medium.down = moved(pixel * camera.down, 0);
    medium.corner = moved(camera.forward, 0) - static_cast<float>(subject.size.x - 1) / 2 * medium.right -
                    static_cast<float>(subject.size.y - 1) / 2 * medium.down;
    return &medium;
}

void Media::addVolume(MediaShader& shader, const Subject& subject, const Display& display, const Viewpoint& viewpoint,
                      cudaStream_t stream) {
    const View voxels = subject.reading.viewOf(subject.frame->tensor).channel(0);
    Medium* medium = add(shader, volume_, subject.frame, voxels, subject, viewpoint, stream);
    if (medium == nullptr) return;
    makeGlow(*medium, display, voxels, viewpoint.toTexels, 60);
    if (subject.reading.mode == Mode::iso) medium->look = Medium::Look::surface;
}

void Media::addOverlays(MediaShader& shader, const Subject& subject, const TopLayers& tops, const Viewpoint& viewpoint,
                        cudaStream_t stream) {
    if (subject.labels) {
        const View ids = subject.reading.viewOf(subject.labels->ids).channel(0);
        if (Medium* medium = add(shader, labels_, subject.labels->part, ids, subject, viewpoint, stream)) {
            medium->look = Medium::Look::labels;
            // A ray takes a label's colour only where it enters, so it needs more opacity than a slice does.
            medium->labels = subject.labels->styled({std::min(1.f, 2 * subject.state.labelOpacity)});
        }
    } else {
        labels_.reset();
    }

    const std::vector<Glow> glows = tops.glows(itemAt(*subject.frame, subject.reading.position));
    if (glows.empty()) heat_.reset();
    for (const Glow& glow : glows) {
        const Viewpoint own{viewpoint.camera, glow.fromSource * viewpoint.toTexels};
        if (Medium* medium = add(shader, heat_, subject.annotated->heat, glow.voxels, subject, own, stream))
            makeGlow(*medium, glow.display, glow.voxels, own.toTexels, 120 * glow.opacity);
    }
}

Range solidRangeOf(const Frame& frame, std::int64_t channel) {
    const auto& bins = frame.histogram.counts[frame.channels() > 4 ? 0 : channel];
    std::int64_t above = std::accumulate(bins.begin(), bins.end(), std::int64_t{0}) / 1000;
    int top = frame.histogram.bins - 1;
    while (top > 0 && (above -= bins[top]) >= 0) --top;

    const ChannelStatistics& statistics = frame.statistics[channel];
    const double bright = frame.histogram.edge(top + 1);
    // In a volume that is nearly all background, the brightest thousandth is all there is to see.
    const bool sparse = bins[top] == *std::max_element(bins.begin(), bins.end());
    const Range range{statistics.mean, sparse ? statistics.max : std::min(bright, statistics.max)};
    return range.lo < range.hi ? range : frame.extremes({channel});
}

}  // namespace cuscope::viewer
