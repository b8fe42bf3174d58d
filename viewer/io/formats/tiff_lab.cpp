#include "viewer/io/formats/tiff_lab.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <type_traits>

namespace cuscope::io {
namespace {

/// From X, Y and Z as shares of D50's, which is Lab's white, to linear sRGB, with Bradford's adaptation. Each row adds
/// up to 1, so that white stays white. libtiff's own conversion leaves it yellow.
constexpr std::array<std::array<float, 3>, 3> toLinearRgb{{
    {3.02173F, -1.61687F, -0.40486F},
    {-0.94375F, 1.91614F, 0.02761F},
    {0.06937F, -0.22899F, 1.15962F},
}};

/// The inverse of Lab's cube root, which is a line near black.
float expand(float value) {
    constexpr float knee = 6.F / 29;
    return value > knee ? value * value * value : 3 * knee * knee * (value - 4.F / 29);
}

/// sRGB's bytes for even steps of light.
using Encoding = std::array<std::uint8_t, 1 << 14>;

Encoding makeEncoding() {
    Encoding bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const double light = (static_cast<double>(i) + 0.5) / bytes.size();
        bytes[i] = std::lround(255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
    }
    return bytes;
}

template <class T>
void convert(const Raster& lab, bool offset, int channels, std::uint8_t* rgb) {
    static const Encoding encoding = makeEncoding();
    constexpr T highest = std::numeric_limits<T>::max();
    constexpr T half = highest / 2 + 1;
    // ICC's 16 bits put an L* of 100 at 255 times 256.
    const float white = offset && sizeof(T) == 2 ? 65280 : highest;
    const auto chroma = [&](T stored) {
        return static_cast<float>(static_cast<std::make_signed_t<T>>(offset ? stored ^ half : stored)) * 128 / half;
    };
    const T* texel = reinterpret_cast<const T*>(lab.samples().get());
    const Shape shape = lab.shape();
    for (std::int64_t i = 0; i < shape.size.count(); ++i, texel += shape.channels, rgb += channels) {
        const float lightness = (100 * static_cast<float>(texel[0]) / white + 16) / 116;
        const float x = expand(lightness + chroma(texel[1]) / 500);
        const float y = expand(lightness);
        const float z = expand(lightness - chroma(texel[2]) / 200);
        for (int c = 0; c < 3; ++c) {
            const float light = toLinearRgb[c][0] * x + toLinearRgb[c][1] * y + toLinearRgb[c][2] * z;
            rgb[c] = encoding[std::clamp<int>(static_cast<int>(light * encoding.size()), 0, encoding.size() - 1)];
        }
        if (channels == 4) rgb[3] = scaleToByte(texel[3], highest);
    }
}

}  // namespace

void labToRgb(const Raster& lab, bool offset, int channels, std::uint8_t* rgb) {
    (lab.shape().type == Type::u8 ? convert<std::uint8_t> : convert<std::uint16_t>)(lab, offset, channels, rgb);
}

}  // namespace cuscope::io
