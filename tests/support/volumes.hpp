#pragma once

#include <cuscope/texture3d.hpp>

#include <functional>
#include <vector>

#include "tests/support/backend.hpp"

namespace cuscope::test {

/// A volume of `field`, which takes millimetres from the volume's centre, in the given memory.
inline Texture3D volumeOf(Extent size, const VolumeOptions& options, const std::function<double(Vec3)>& field,
                          Memory memory = backend().memory()) {
    std::vector<double> voxels(size.count());
    const auto offset = [](std::int64_t i, std::int64_t n) { return static_cast<float>(2 * (i % n) + 1 - n) / 2; };
    for (std::int64_t i = 0; i < size.count(); ++i) {
        voxels[i] = field(Vec3{offset(i, size.x), offset(i / size.x, size.y), offset(i / size.x / size.y, size.z)} *
                          options.spacing);
    }
    const Array source =
        engineFor(memory).adopt({View::packed(voxels.data(), Type::f64, size, 1, Memory::host), nullptr}, nullptr);
    return Texture3D(source.view, options);
}

/// Has `fill` write `count` floats in the given memory, and gives them.
inline std::vector<float> floatsFrom(std::int64_t count, const std::function<void(float*)>& fill,
                                     Memory memory = backend().memory()) {
    const std::shared_ptr<void> buffer = engineFor(memory).allocate(4 * count);
    fill(static_cast<float*>(buffer.get()));
    const Array host = engineFor(memory).probe(View::packed(buffer.get(), Type::f32, {count}, 1, memory), nullptr);
    const auto* first = static_cast<const float*>(host.view.data);
    return {first, first + count};
}

struct Reading {
    float value;
    Vec3 gradient;
    Vec3 worldGradient;
};

CUSCOPE_HOST_DEVICE Reading readingAt(const Sampler3D& sampler, Vec3 t) {
    return {sampler.sample(t), sampler.gradient(t), sampler.worldGradient(t)};
}

/// As a user's own kernel would.
Reading readInKernel(const Sampler3D& sampler, Vec3 t);

inline Reading read(const Texture3D& volume, Vec3 t) {
#if CUSCOPE_HAS_CUDA
    if (volume.memory() == Memory::device) return readInKernel(volume.sampler(), t);
#endif
    return readingAt(volume.sampler(), t);
}

}  // namespace cuscope::test
