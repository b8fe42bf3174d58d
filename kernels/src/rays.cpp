#include <cuscope/error.hpp>
#include <cuscope/rays.hpp>

#include "kernels/src/target_rules.hpp"
#include "kernels/src/volume_engine.hpp"

namespace cuscope {
namespace {

template <class Shader, class Parameter>
void cast(const Texture3D& volume, const RayCamera& camera, const Parameter& parameter, const Target& target,
          const RayOptions& options, cudaStream_t stream) {
    const Extent size = sizeOf(target, volume.memory());
    const Shader shader{Marcher(detail::Volume::of(volume), camera, size, options), parameter};
    volumeEngineFor(volume.memory()).cast(shader, target, size, {}, stream);
}

}  // namespace

void projectMaximum(const Texture3D& volume, const RayCamera& camera, float* image, Extent size, float outside,
                    const RayOptions& options, cudaStream_t stream) {
    cast<MaximumShader>(volume, camera, outside, Target(image, size, volume.memory()), options, stream);
}

void renderVolume(const Texture3D& volume, const RayCamera& camera, const TransferFunction& transfer,
                  const Target& target, const RayOptions& options, cudaStream_t stream) {
    cast<EmissionShader>(volume, camera, transfer, target, options, stream);
}

void renderIsosurface(const Texture3D& volume, const RayCamera& camera, float value, const Target& target,
                      const RayOptions& options, cudaStream_t stream) {
    cast<IsosurfaceShader>(volume, camera, value, target, options, stream);
}

void radiograph(const Texture3D& volume, const Detector& detector, const Pose* poses, std::size_t count, float* images,
                float* derivatives, cudaStream_t stream) {
    if (count > 0 && (poses == nullptr || images == nullptr)) throw InputError("a radiograph needs poses and images");
    RadiographBatch batch{{detail::Volume::of(volume), detector}, detector.size, images, derivatives};
    for (std::size_t first = 0; first < count; first += RadiographBatch::capacity) {
        batch.size.z = static_cast<std::int64_t>(std::min<std::size_t>(RadiographBatch::capacity, count - first));
        for (std::int64_t i = 0; i < batch.size.z; ++i) batch.poses[i] = {poses[first + i], detector.distance};
        volumeEngineFor(volume.memory()).cast(batch, stream);
        batch.images += batch.size.count();
        if (derivatives != nullptr) batch.derivatives += 6 * batch.size.count();
    }
}

}  // namespace cuscope
