#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "viewer/io/formats/dicom_attributes.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/rescale.hpp"

// What a DICOM image's attributes mean, as in part 3 of the standard.
namespace cuscope::io::dicom {

enum class Colour { grey, invertedGrey, palette, rgb, yCbCr, halvedYCbCr };

/// How one frame's samples are stored.
struct PixelFormat {
    Shape stored;  ///< Single bits count as bytes.
    Colour colour = Colour::grey;
    int bitsAllocated = 8;
    int bitsStored = 8;
    int highBit = 7;
    bool planar = false;
    Shape decoded;  ///< After any palette, and before any rescaling.

    /// Refuses a file that is not an image, or one of a kind that cannot be read.
    static PixelFormat of(const File& file);
};

struct Frame {
    /// Of the frame's own plane: the third axis is its normal. Nothing unless it has both position and orientation.
    std::optional<Orientation> plane;
    std::array<double, 3> spacing{1, 1, 1};  ///< The third is nominal: positions overrule it.
    Rescale rescale;
    std::optional<Range> window;
    double instance = 0;
    bool timed = false;  ///< It is a frame of a film.
};

/// In stored order.
std::vector<Frame> framesOf(const File& file, const PixelFormat& format);

/// Refuses a file that is too short for that many frames.
void checkHolds(File& file, const PixelFormat& format, std::int64_t frames);

/// True if frames of these formats can lie in one volume.
bool areAlike(const PixelFormat& a, const PixelFormat& b);

/// True if the two have the same row and column directions, or neither has any.
bool areParallel(const Frame& a, const Frame& b);

}  // namespace cuscope::io::dicom
