#include <cuscope/error.hpp>
#include <cuscope/points.hpp>

#include "interop/src/view_rules.hpp"
#include "kernels/src/cpu_machine.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/layer_engine.hpp"
#include "kernels/src/point_engine.hpp"
#include "kernels/src/target_rules.hpp"

namespace cuscope {

const PointEngine& pointEngineFor(Memory memory) {
    engineFor(memory);  // Throws if this build has none.
#if CUSCOPE_HAS_CUDA
    if (memory == Memory::device) return cudaPointEngine();
#endif
    static const PointEngineOn<CpuMachine> engine;
    return engine;
}

void unproject(const View& depth, const DepthCamera& camera, const ColorCamera& color, TexturedPoint* points,
               cudaStream_t stream) {
    validate(depth);
    if (depth.channels != 1 || depth.size.z != 1) throw InputError("a depth image has one channel and one slice");
    if (camera.intrinsics.fx == 0 || camera.intrinsics.fy == 0 || !(camera.scale > 0)) {
        throw InputError("a depth camera needs focal lengths other than zero, and a scale above zero");
    }
    if (points == nullptr) throw InputError("there is nowhere to put the points");
    pointEngineFor(depth.memory).run(Unprojection{depth, camera, color, points}, stream);
}

void splat(const ColoredPoint* points, std::int64_t count, const RayCamera& camera, const SplatStyle& style,
           std::uint64_t* scratch, const Target& target, cudaStream_t stream) {
    const Extent size = sizeOf(target, target.memory);
    if (count < 0) throw InputError("the count of points cannot be negative");
    if (scratch == nullptr || (points == nullptr && count > 0))
        throw InputError("splats need points and scratch memory");
    if (style.size < 1 || style.size > 64 || !(style.nearest > 0))
        throw InputError("a splat is 1 to 64 pixels, and its nearest depth is above zero");
    const DepthBuffer buffer{scratch, static_cast<int>(size.x), static_cast<int>(size.y)};
    const LayerEngine& engine = layerEngineFor(target.memory);
    const Rect whole{0, 0, size.x, size.y};
    engine.clear(buffer, stream);
    pointEngineFor(target.memory).run(Splatting{points, {camera, size}, style, buffer}, count, stream);
    engine.tint(DepthShader{buffer, style.size, style.eyeDome}, target, whole, whole, stream);
}

}  // namespace cuscope
