#include "viewer/web/browser.hpp"

#include <array>
#include <numeric>

#include "viewer/web/encoding.hpp"

namespace cuscope::web {
namespace {

using namespace std::chrono_literals;

/// A picture that has not changed for this long is at rest.
constexpr auto restingDelay = 120ms;

/// A change of up to this many pixels is quick enough to send without loss.
constexpr std::int64_t smallChange = 100'000;

struct JpegSetting {
    int quality;
    int halvings;
};
constexpr std::array<JpegSetting, 7> jpegSettings{{{90, 0}, {75, 0}, {50, 0}, {30, 0}, {60, 1}, {30, 1}, {30, 2}}};

// A moving picture gets the finest setting that takes between these times to encode or to send.
constexpr auto quickFrame = 15ms;
constexpr auto slowFrame = 40ms;

/// An input may wait twice for this: once before it is read, and once in the frame that answers it.
constexpr auto refiningTime = 4ms;

std::int64_t areaOf(const std::vector<Rect>& regions) {
    return std::accumulate(regions.begin(), regions.end(), std::int64_t{0},
                           [](std::int64_t sum, Rect region) { return sum + region.width * region.height; });
}

std::string jpegWith(const Bitmap& picture, JpegSetting setting) {
    return setting.halvings == 0 ? jpegOf(picture, setting.quality)
                                 : jpegWith(halved(picture), {setting.quality, setting.halvings - 1});
}

}  // namespace

Browser::Browser(Send send, Time now) : send_(std::move(send)) { this->send({}, now); }

void Browser::send(Frame frame, Time now) {
    frame.serial = link_.nextSerial();
    std::string bytes = bytesOf(frame);
    link_.sent(bytes.size(), now);
    send_(std::move(bytes));
}

void Browser::forget(bool atOnce) {
    link_.forget();
    isLost_ = true;
    if (atOnce) sent_ = {};
}

bool Browser::isBehind(const Composite& composite) const {
    return composite.picture != sent_.picture || composite.panel.hashes() != sent_.panel ||
           composite.state != sent_.state || input_ != sentInput_;
}

Time Browser::beforeRoom(Clock::duration lead) const {
    return link_.freeAt() == Time::max() ? Time::max() : link_.freeAt() - lead;
}

Time Browser::readyAt(const Composite& composite, Clock::duration drawing) const {
    return composite.picture && isBehind(composite) ? Time::max() : beforeRoom(drawing + encoding_);
}

Time Browser::dueAt(const Composite& composite) const {
    if (!composite.picture) return Time::max();
    if (isBehind(composite)) return beforeRoom(encoding_);
    if (isLost_ || exactRows_ == composite.picture->size.y) return Time::max();
    return std::max(link_.freeAt(), lastLossy_ + restingDelay);
}

void Browser::update(const Composite& composite, Time now) {
    if (now < dueAt(composite)) return;
    const bool resized = composite.state.size != sent_.state.size || composite.state.left != sent_.state.left;
    Frame frame{.input = input_, .screen = composite.state, .isWhole = isLost_ || resized};
    if (frame.isWhole) sent_ = {};

    if (composite.picture != sent_.picture) addPicture(*composite.picture, frame);
    if (Clock::now() >= lastLossy_ + restingDelay) refine(*composite.picture, frame);
    for (const Rect region : composite.panel.changesSince(sent_.panel))
        frame.patches.push_back({Patch::Layer::panel, region, pngOf(composite.panel.bitmap(), region)});
    frame.isExact = exactRows_ == composite.picture->size.y;

    sent_ = {composite.state, composite.picture, composite.panel.hashes()};
    sentInput_ = input_;
    isLost_ = false;
    encoding_ = Clock::now() - now;
    send(std::move(frame), Clock::now());
}

void Browser::addPicture(const Bitmap& picture, Frame& frame) {
    const std::vector<Rect> changes = changedRegions(sent_.picture.get(), picture);
    if (areaOf(changes) <= smallChange) {
        for (const Rect region : changes)
            frame.patches.push_back({Patch::Layer::picture, region, pngOf(picture, region)});
        if (frame.isWhole) exactRows_ = picture.size.y;
        return;
    }
    frame.patches.push_back(lossy(picture));
    exactRows_ = 0;
    lastLossy_ = Clock::now();
}

Patch Browser::lossy(const Bitmap& picture) {
    for (;;) {
        const Time start = Clock::now();
        std::string jpeg = jpegWith(picture, jpegSettings[coarseness_]);
        const Seconds sending = link_.timeFor(jpeg.size());
        const Seconds cost = std::max<Seconds>(sending, Clock::now() - start);
        const bool canCoarsen = coarseness_ + 1 < jpegSettings.size();
        if (cost > slowFrame && canCoarsen) ++coarseness_;
        if (cost < quickFrame && coarseness_ > 0) --coarseness_;
        // Encoding it again is quicker than sending one that is far too large.
        if (sending < 2 * slowFrame || !canCoarsen) return {Patch::Layer::picture, picture.whole(), std::move(jpeg)};
    }
}

/// Only a few bands at a time, so that input never waits behind a whole PNG.
void Browser::refine(const Bitmap& picture, Frame& frame) {
    const Time start = Clock::now();
    std::size_t bytes = 0;
    while (exactRows_ < picture.size.y && link_.timeFor(bytes) < quickFrame && Clock::now() - start < refiningTime) {
        const Rect band{0, exactRows_, picture.size.x, std::min(tileSide, picture.size.y - exactRows_)};
        bytes += frame.patches.emplace_back(Patch{Patch::Layer::picture, band, pngOf(picture, band)}).image.size();
        exactRows_ += band.height;
    }
}

}  // namespace cuscope::web
