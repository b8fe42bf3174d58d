#pragma once

#include <string>
#include <variant>

#include "kernels/src/engine.hpp"
#include "viewer/sources/axis_order.hpp"

namespace cuscope::viewer {

/// A sample with all its digits.
using Number = std::variant<std::int64_t, std::uint64_t, double>;

/// A few texels, read back to the host.
class Probe {
public:
    Probe(const View& view, Texel first, std::int64_t width, std::int64_t height, cudaStream_t stream);
    Probe(const View& view, Texel texel, cudaStream_t stream) : Probe(view, texel, 1, 1, stream) {}

    int channels() const { return texels_.view.channels; }

    /// Positions count from the first texel.
    Number number(int channel, std::int64_t x = 0, std::int64_t y = 0) const;

    /// The shortest text that tells the sample from its neighbours in its type, or else `digits` digits of a float.
    std::string text(int channel, std::int64_t x = 0, std::int64_t y = 0, int digits = 0) const;

private:
    Array texels_;
};

}  // namespace cuscope::viewer
