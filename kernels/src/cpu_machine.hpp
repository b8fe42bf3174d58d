#pragma once

#include <cuscope/cuda_fwd.hpp>

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/src/binning.hpp"
#include "kernels/src/cpu_render.hpp"
#include "kernels/src/parallel.hpp"

namespace cuscope {

/// The loops of the engines, on all cores.
struct CpuMachine {
    static constexpr Memory memory = Memory::host;

    static std::shared_ptr<void> allocate(std::int64_t bytes) {
        return {::operator new(bytes), [](void* data) { ::operator delete(data); }};
    }

    template <class Transform>
    static void forEach(Extent size, const Transform& transform, cudaStream_t) {
        parallelFor(size.count(), grain,
                    [&](std::int64_t begin, std::int64_t end) { walk(size, begin, end, transform); });
    }

    template <class Shader>
    static void shade(const Shader& shader, const Target& target, Extent size, cudaStream_t stream) {
        forEach(
            size, [&](std::int64_t x, std::int64_t y, std::int64_t) { rowOf(target, y)[x] = shader(x, y); }, stream);
    }

    /// Gives each pixel of an `area` of a pane what `shader` makes of its place in the pane and its colour.
    template <class Shader>
    static void tint(const Shader& shader, const Target& target, Rect pane, Rect area, cudaStream_t stream) {
        const auto change = [&](std::int64_t x, std::int64_t y, std::int64_t) {
            Rgba8& pixel = rowOf(target, pane.y + area.y + y)[pane.x + area.x + x];
            pixel = shader(area.x + x, area.y + y, pixel);
        };
        forEach({area.width, area.height}, change, stream);
    }

    /// Runs are merged in order, so a sum does not depend on the threads' timing.
    template <class Reduction>
    static typename Reduction::Partial reduce(Extent size, const Reduction& reduction, cudaStream_t) {
        using Partial = typename Reduction::Partial;
        std::vector<Partial> runs((size.count() + grain - 1) / grain);
        parallelFor(size.count(), grain, [&](std::int64_t begin, std::int64_t end) {
            Partial run;
            walk(size, begin, end, [&](auto... at) { reduction.add(run, reduction.fetch(at...)); });
            runs[begin / grain] = run;
        });
        Partial total;
        for (const Partial& run : runs) Reduction::merge(total, run);
        return total;
    }

    template <class Source, class Binning>
    static Bins count(const Source& source, const Binning& binning, cudaStream_t) {
        Bins total{};
        std::mutex mutex;
        parallelFor(source.size().count(), grain, [&](std::int64_t begin, std::int64_t end) {
            std::array<std::int32_t, binCount> run{};
            const auto tally = [&](int bin) {
                if (bin != spareBin) ++run[bin];
            };
            const Counting<Source, Binning> counting{source, binning};
            walk(source.size(), begin, end, [&](auto... at) { counting.add(tally, counting.fetch(at...)); });
            const std::lock_guard lock(mutex);
            for (int bin = 0; bin < binCount; ++bin) total[bin] += run[bin];
        });
        return total;
    }

private:
    static constexpr std::int64_t grain = 1 << 16;

    template <class Visit>
    static void walk(Extent size, std::int64_t begin, std::int64_t end, const Visit& visit) {
        for (std::int64_t row = begin / size.x; row * size.x < end; ++row) {
            const std::int64_t y = row % size.y;
            const std::int64_t z = row / size.y;
            const std::int64_t stop = std::min(size.x, end - row * size.x);
            for (std::int64_t x = std::max<std::int64_t>(0, begin - row * size.x); x < stop; ++x) visit(x, y, z);
        }
    }
};

}  // namespace cuscope
