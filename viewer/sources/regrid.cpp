#include "viewer/sources/regrid.hpp"

#include <glm/glm.hpp>

#include <atomic>
#include <cstring>

#include "kernels/src/cpu_machine.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {

Part regridded(const Part& ids, const Part& scan) {
    const View from = ids.view();
    const Extent size = scan.view().size;
    const int bytes = sizeOf(from.type);
    const std::shared_ptr<void> storage = CpuMachine::allocate(size.count() * bytes);
    const glm::dmat4 toIds = glm::inverse(voxelsToWorld(ids)) * voxelsToWorld(scan);

    std::atomic<bool> met = false;
    const auto sample = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
        void* out = static_cast<char*>(storage.get()) + ((z * size.y + y) * size.x + x) * bytes;
        const glm::dvec3 at = glm::floor(toIds * glm::dvec4(x, y, z, 1) + 0.5);
        const glm::dvec3 end(from.size.x, from.size.y, from.size.z);
        if (!glm::all(glm::greaterThanEqual(at, glm::dvec3(0))) || !glm::all(glm::lessThan(at, end))) {
            std::memset(out, 0, bytes);
            return;
        }
        const glm::i64vec3 voxel = at;
        std::memcpy(out, from.address(voxel.x, voxel.y, voxel.z), bytes);
        if (!met.load(std::memory_order_relaxed)) met = true;
    };
    CpuMachine::forEach(size, sample, nullptr);
    if (!met) throw InputError("they lie outside the scan, by the places that the two files give");

    Part result = partOf(View::packed(storage.get(), from.type, size, 1, Memory::host), storage);
    result.spacing = scan.spacing;
    result.orientation = scan.orientation;
    result.labelNames = ids.labelNames;
    result.labelColours = ids.labelColours;
    return result;
}

}  // namespace cuscope::viewer
