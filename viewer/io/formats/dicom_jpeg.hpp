#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "viewer/io/raster.hpp"

// The decoders are the ones that GDCM uses, called directly: its own wrappers let them print to stderr.
namespace cuscope::io::dicom {

/// The packed samples of one frame, which a decoder fills.
struct FrameTarget {
    Shape shape;
    std::byte* samples;

    /// Refuses a stream that does not hold what the DICOM header promised.
    void checkMatches(const Extent& size, std::int64_t channels, std::int64_t precision) const;

    /// Writes `count` values to the samples `first`, `first + step` and so on.
    template <class Value>
    void store(const Value* values, std::int64_t count, std::int64_t first, std::int64_t step) const {
        const auto storeAs = [&]<class T>(T) {
            for (std::int64_t i = 0; i < count; ++i)
                reinterpret_cast<T*>(samples)[first + i * step] = static_cast<T>(values[i]);
        };
        switch (sizeOf(shape.type)) {
            case 1: return storeAs(std::uint8_t{});
            case 2: return storeAs(std::uint16_t{});
            case 4: return storeAs(std::uint32_t{});
            default: return storeAs(std::uint64_t{});
        }
    }
};

[[noreturn]] void throwUndecodable(std::string_view cause);

// Each takes a stream from its first marker to its last. JPEG's YCbCr stays YCbCr.
void decodeJpeg8(std::string_view stream, const FrameTarget& target);
void decodeJpeg12(std::string_view stream, const FrameTarget& target);
void decodeJpeg16(std::string_view stream, const FrameTarget& target);
void decodeJpegLs(std::string_view stream, const FrameTarget& target);
void decodeJpeg2000(std::string_view stream, const FrameTarget& target);

}  // namespace cuscope::io::dicom
