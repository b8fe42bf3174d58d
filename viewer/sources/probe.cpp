#include "viewer/sources/probe.hpp"

#include <fmt/format.h>

#include <cmath>

namespace cuscope::viewer {

Probe::Probe(const View& view, Texel first, std::int64_t width, std::int64_t height, cudaStream_t stream)
    : texels_(engineFor(view.memory).probe(view.slice(first.z).crop(first.x, first.y, width, height), stream)) {}

Number Probe::number(int channel, std::int64_t x, std::int64_t y) const {
    const Type type = texels_.view.type;
    const void* address = texels_.view.address(x, y, 0, channel);
    if (type == Type::u64) return *static_cast<const std::uint64_t*>(address);
    if (type == Type::i64) return *static_cast<const std::int64_t*>(address);
    const double value = loadDouble(type, address);
    return isFloat(type) ? Number(value) : Number(static_cast<std::int64_t>(value));
}

std::string Probe::text(int channel, std::int64_t x, std::int64_t y, int digits) const {
    const Number sample = number(channel, x, y);
    const Type type = texels_.view.type;
    if (!isFloat(type)) return std::visit([](auto whole) { return fmt::to_string(whole); }, sample);

    const double value = std::get<double>(sample);
    if (std::isnan(value)) return "nan";
    if (digits == 0 && sizeOf(type) == 2) digits = type == Type::f16 ? 5 : 4;
    if (digits != 0) return fmt::format("{:.{}g}", value, digits);
    return type == Type::f32 ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
}

}  // namespace cuscope::viewer
