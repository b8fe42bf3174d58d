#pragma once

#include <vector>

#include "interop/src/view_rules.hpp"
#include "kernels/src/engine.hpp"
#include "viewer/sources/backend.hpp"

namespace cuscope::test {

/// The back end that CUSCOPE_TEST_BACKEND names. It works here, and a GL context is current.
const viewer::Backend& backend();

inline const Engine& engine() { return engineFor(backend().memory()); }

/// The same samples with the same strides, in the back end's memory.
inline Array placed(const View& host) { return engine().adopt({host, nullptr}, nullptr); }

/// A linear target in the back end's memory, with guard pixels beside each row and after the last.
class GuardedTarget {
public:
    explicit GuardedTarget(Extent size, std::int64_t padding = 4)
        : size_(size),
          padded_{size.x + padding, size.y + 1},
          host_(padded_.count(), guard),
          memory_(placed(View::packed(host_.data(), Type::u32, padded_, 1, Memory::host))) {}

    operator Target() const {
        return {const_cast<void*>(memory_.view.data), size_, memory_.view.memory, 4 * padded_.x};
    }

    /// Throws if a guard was overwritten.
    std::vector<Rgba8> pixels() const {
        const Array copy = engine().probe(memory_.view, nullptr);
        std::vector<Rgba8> inside;
        for (std::int64_t i = 0; i < padded_.count(); ++i) {
            const Rgba8 pixel = static_cast<const Rgba8*>(copy.view.data)[i];
            if (i % padded_.x < size_.x && i / padded_.x < size_.y) {
                inside.push_back(pixel);
            } else if (pixel != guard) {
                throw std::logic_error("a pixel outside the target was written");
            }
        }
        return inside;
    }

private:
    static constexpr Rgba8 guard = 0xa5c3e187;
    Extent size_;
    Extent padded_;
    std::vector<Rgba8> host_;
    Array memory_;
};

}  // namespace cuscope::test
