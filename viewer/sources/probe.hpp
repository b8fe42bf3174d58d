#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <variant>

#include "interop/src/tensor.hpp"
#include "kernels/src/engine.hpp"
#include "viewer/base/style.hpp"

namespace cuscope::viewer {

/// An element with all its digits.
using Number = std::variant<std::int64_t, std::uint64_t, double, std::complex<double>>;

/// A few elements, read back to the host. They are numbered in the order of `View::packed`.
class Probe {
public:
    Probe(const View& view, cudaStream_t stream) : samples_(engineFor(view.memory).probe(view, stream)) {}

    /// One element, or all along one axis through it.
    Probe(const Tensor& tensor, Index index, std::optional<std::size_t> along, cudaStream_t stream);

    std::int64_t size() const { return samples_.view.size.count() * samples_.view.channels; }
    Number number(std::int64_t i = 0) const;
    double real(std::int64_t i = 0) const;

    /// Enough digits to tell the element from its neighbours in its type, or else `digits` digits of a float.
    std::string text(std::int64_t i = 0, int digits = 0) const;

    /// The same, or the bits that are stored. Those of a float are parted into its sign, exponent and fraction.
    std::string text(std::int64_t i, Notation notation, int digits = 0) const;

private:
    Array samples_;
};

}  // namespace cuscope::viewer
