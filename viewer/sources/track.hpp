#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "viewer/base/part.hpp"
#include "viewer/base/stamp.hpp"
#include "viewer/live/figures.hpp"

namespace cuscope::viewer {

/// An earlier frame that can be looked at again.
struct KeptFrame {
    Stamp stamp;
    std::int64_t bytes = 0;      ///< Of host memory. A frame on disk takes none.
    std::function<Part()> read;  ///< Gives it in host memory. Any thread may call it.
    bool isFinite = true;
};

/// A track over a number of columns, each of which stands for equally many steps.
struct Overview {
    struct Column {
        std::int64_t frames = 0;
        std::int64_t firstStep = 0;
        std::int64_t lastStep = 0;
        std::int64_t skipped = 0;  ///< Calls that never reached the viewer.
        live::Figures figures;     ///< Of all its frames together, without a histogram.
        live::Figures last;
        bool isKept = false;
    };
    std::vector<Column> columns;

    std::int64_t firstStep = 0;
    std::int64_t lastStep = 0;
    std::int64_t kept = 0;
    std::int64_t skipped = 0;
    std::optional<std::int64_t> firstNonFinite;

    /// Between steps and fractions of the width. A step's place is the middle of its share.
    double placeOf(std::int64_t step) const;
    std::int64_t stepAt(double place) const;
    std::size_t columnOf(std::int64_t step) const;
};

/// One source over its steps: the figures of the frames that have come, and those frames that are still kept.
class Track {
public:
    /// A step that is not after the last takes the place of all the steps from there on. Another program
    /// takes the place of all, unless it numbers its steps on from the last.
    void add(const Stamp& stamp, const live::Figures& figures, std::optional<KeptFrame> frame);

    /// Attaches a frame and its histogram to the figures that its call's summary has brought, or is about to.
    void complete(const Stamp& stamp, const live::Figures& figures, std::optional<KeptFrame> frame);

    /// The last kept frame up to a step, or else the first.
    const KeptFrame* at(std::int64_t step) const;

    /// The nearest kept frame before a step, or with a positive `direction` after it.
    const KeptFrame* beside(std::int64_t step, int direction) const;

    Overview overview(int columns) const;
    std::int64_t keptCount() const { return std::ssize(kept_); }
    bool hasSeveralSteps() const { return samples_.size() > 1; }
    std::optional<std::int64_t> firstNonFinite() const { return firstNonFinite_; }

    std::int64_t frameBytes() const { return frameBytes_; }
    std::int64_t figureBytes() const { return std::ssize(samples_) * std::int64_t{sizeof(Sample)}; }

    /// Lets one frame go. The newest quarter stay, and the older ones become evenly spaced. The first frame that is not
    /// finite and the one before it go last.
    void dropFrame();

    /// Merges the figures in pairs.
    void halveFigures();

private:
    struct Sample {
        std::int64_t step;
        std::int64_t skippedBefore;
        live::Figures figures;
    };
    struct Entry {
        KeptFrame frame;
        std::int64_t ordinal;  ///< How many frames of this run were kept before it.
    };
    using Entries = std::map<std::int64_t, Entry>;

    void keep(KeptFrame frame);
    void forgetFrom(std::int64_t step);
    Entries::iterator erase(Entries::iterator entry);
    bool isPrecious(Entries::const_iterator entry) const;

    std::vector<Sample> samples_;
    Entries kept_;
    std::int64_t frameBytes_ = 0;
    std::int64_t program_ = 0;
    std::int64_t lastCall_ = -1;
    std::optional<std::int64_t> firstNonFinite_;

    std::int64_t spacing_ = 1;     ///< Of the ordinals of the older frames.
    std::int64_t nextToThin_ = 0;  ///< The step of the first frame that may not have that spacing yet.
};

}  // namespace cuscope::viewer
