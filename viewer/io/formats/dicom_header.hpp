#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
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
    bool hasModalityTable = false;
    Shape decoded;  ///< After any palette or modality lookup table, and before any rescaling.

    /// Refuses a file that is not an image, or one of a kind that cannot be read. Labels keep a palette's indices.
    static PixelFormat of(const File& file, const ReadOptions& options);
};

struct Frame {
    /// Of the frame's own plane: the third axis is its normal. Nothing unless it has both position and orientation.
    std::optional<Orientation> plane;
    std::array<double, 2> spacing{1, 1};
    std::optional<double> nominalGap;  ///< Millimetres to the next slice. Positions overrule it.
    Rescale rescale;
    std::optional<Range> window;
    double instance = 0;
    bool timed = false;  ///< It is a frame of a film.

    // What tells apart frames at one position. Each is 0 if the file does not say.
    double echo = 0;            ///< Its number, or else its time.
    std::size_t imageType = 0;  ///< A hash of the words that say magnitude or phase, water or fat, and so on.
    double timePoint = 0;
    double acquisition = 0;
    int segment = 0;
};

/// What a file has in common with a copy of it.
struct Identity {
    std::string uid;
    double instance = 0;
    std::array<double, 3> position{};
    std::array<double, 6> traits{};  ///< Its scale, and what tells apart frames at one position.

    bool operator<(const Identity& other) const {
        return std::tie(uid, instance, position, traits) <
               std::tie(other.uid, other.instance, other.position, other.traits);
    }
};

Identity identityOf(const File& file, const Frame& first);

/// In stored order.
std::vector<Frame> framesOf(const File& file, const PixelFormat& format);

/// True for an ultrasound picture whose regions are at different scales. Its frames have the first one's spacing.
bool hasSeveralScales(const File& file);

/// Refuses a file that is too short for that many frames.
void checkHolds(File& file, const PixelFormat& format, std::int64_t frames);

/// True if frames of these formats can lie in one volume.
bool areAlike(const PixelFormat& a, const PixelFormat& b);

/// True if the two have the same row and column directions, or neither has any.
bool areParallel(const Frame& a, const Frame& b);

}  // namespace cuscope::io::dicom
