#include "viewer/sources/probe.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "kernels/src/closeness.hpp"

namespace cuscope::viewer {
namespace {

View rowThrough(const Tensor& tensor, Index index, std::optional<std::size_t> axis) {
    if (axis) index[*axis] = 0;
    View row = View::packed(addressOf(tensor, index), tensor.type, {axis ? tensor.shape[*axis] : 1}, 1, tensor.memory);
    if (axis) row.strides.x = tensor.strides[*axis];
    return row;
}

std::string floatText(double value, Type type, int digits) {
    if (std::isnan(value)) return "nan";
    if (digits == 0 && sizeOf(type) <= 2) digits = type == Type::f16 ? 5 : 4;
    if (digits != 0) return fmt::format("{:.{}g}", value, digits);
    return type == Type::f32 ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
}

std::string storedText(const char* address, Type type, Notation notation) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, address, sizeOf(type));
    if (notation == Notation::hex) return fmt::format("0x{:0{}x}", bits, 2 * sizeOf(type));
    std::string text = fmt::format("{:0{}b}", bits, 8 * sizeOf(type));
    if (!isFloat(type)) return text;
    const int fractionBits = -std::ilogb(Spacing<double>::of(type).aboveOne);
    return text.insert(text.size() - fractionBits, " ").insert(1, " ");
}

}  // namespace

Probe::Probe(const Tensor& tensor, Index index, std::optional<std::size_t> along, cudaStream_t stream)
    : Probe(rowThrough(tensor, std::move(index), along), stream) {}

Number Probe::number(std::int64_t i) const {
    const Type type = samples_.view.type;
    const char* address = static_cast<const char*>(samples_.view.data) + i * sizeOf(type);
    if (type == Type::u64) return *reinterpret_cast<const std::uint64_t*>(address);
    if (type == Type::i64) return *reinterpret_cast<const std::int64_t*>(address);
    const double value = loadDouble(type, address);
    if (isComplex(type)) return std::complex(value, loadDouble(type, address + sizeOf(type) / 2));
    return isFloat(type) ? Number(value) : Number(static_cast<std::int64_t>(value));
}

double Probe::real(std::int64_t i) const {
    return loadDouble(samples_.view.type,
                      static_cast<const char*>(samples_.view.data) + i * sizeOf(samples_.view.type));
}

std::string Probe::text(std::int64_t i, int digits) const {
    const Number element = number(i);
    const Type type = realTypeOf(samples_.view.type);
    if (const auto* real = std::get_if<double>(&element)) return floatText(*real, type, digits);
    if (const auto* z = std::get_if<std::complex<double>>(&element)) {
        return fmt::format("{}{}{}j", floatText(z->real(), type, digits), std::signbit(z->imag()) ? '-' : '+',
                           floatText(std::abs(z->imag()), type, digits));
    }
    return type == Type::u64 ? fmt::to_string(std::get<std::uint64_t>(element))
                             : fmt::to_string(std::get<std::int64_t>(element));
}

std::string Probe::text(std::int64_t i, Notation notation, int digits) const {
    if (notation == Notation::decimal) return text(i, digits);
    const Type type = realTypeOf(samples_.view.type);
    const char* address = static_cast<const char*>(samples_.view.data) + i * sizeOf(samples_.view.type);
    const std::string real = storedText(address, type, notation);
    return isComplex(samples_.view.type) ? real + ", " + storedText(address + sizeOf(type), type, notation) : real;
}

}  // namespace cuscope::viewer
