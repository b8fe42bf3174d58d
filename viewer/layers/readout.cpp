#include "viewer/layers/readout.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "viewer/base/details.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {

Text nameOfChannel(const Frame& frame, std::int64_t channel) {
    constexpr std::array colours{rgba8(255, 130, 120), rgba8(120, 220, 130), rgba8(125, 175, 255),
                                 rgba8(190, 194, 200)};
    if (frame.channels() > 4) return {std::to_string(channel)};
    if (frame.kind() == Kind::points) return {std::string(1, "xyzi"[channel]), colours.at(channel)};
    if (channel >= frame.colourChannels()) return {"A", colours.back()};
    if (frame.colourChannels() == 1) return {frame.plain ? "" : "Y"};
    return {std::string(1, "RGBA"[channel]), colours.at(channel)};
}

std::vector<std::int64_t> printedChannels(const Frame& frame, const Reading& reading) {
    if (frame.channels() > 4 && !reading.channels.empty()) return reading.channels;
    const std::int64_t most = frame.kind() == Kind::points ? 9 : frame.channels() > 4 ? 3 : 4;
    std::vector<std::int64_t> channels(std::min(frame.channels(), most));
    std::iota(channels.begin(), channels.end(), 0);
    return channels;
}

void describeTexel(Overlay& overlay, const Subject& subject, const Index& element, cudaStream_t stream) {
    const Frame& frame = *subject.frame;
    const std::optional<std::size_t> channelAxis = frame.axes.find("c");
    const std::vector<std::int64_t> channels = printedChannels(frame, subject.reading);

    if (const std::int64_t id = subject.labels ? subject.labels->idAt(element, stream) : 0; id != 0)
        overlay.probe.push_back({{subject.labels->nameOf(id), subject.labels->colourOf(id)}});

    std::vector<Text>& place = overlay.probe.emplace_back();
    place.push_back({indexText(element, channelAxis), dimColour});
    for (int i = 0; i < 3 && !frame.plain; ++i) {
        if (const std::optional<std::size_t> axis = frame.axes.find(spaceAxes[i]))
            place.push_back({fmt::format("{} {}", "xyz"[i], element[*axis]), dimColour});
    }
    for (std::size_t axis = 0; axis < element.size(); ++axis) {
        if (const std::vector<std::string>* ticks = axis != channelAxis ? ticksOf(subject, axis) : nullptr)
            place.push_back({ticks->at(element[axis]), accentColour});
    }

    const auto addValues = [&](const std::string& title, const Tensor& tensor, Notation notation) {
        if (!title.empty()) overlay.probe.push_back({{title, dimColour}});
        // One probe for all channels, since each waits for the GPU.
        const Probe probe(tensor, element, channelAxis, stream);
        for (const std::int64_t channel : channels) {
            const Text name = nameOfChannel(frame, channel);
            const std::string prefix = frame.channels() > 4 ? name.words + ": " : "";
            overlay.probe.back().push_back({prefix + probe.text(channel, notation), name.colour});
        }
    };
    for (const auto& [title, tensor] : subject.probed) addValues(title, tensor, notationOf(subject));
    if (subject.probed.empty() || !subject.title.empty())
        addValues(subject.title, frame.tensor, subject.probed.empty() ? notationOf(subject) : Notation::decimal);
}

const std::vector<std::string>* ticksOf(const Subject& subject, std::optional<std::size_t> axis) {
    const Part& part = subject.annotated ? *subject.annotated : *subject.frame;
    const auto found = axis ? detailsOf(part).ticks.find(*axis) : detailsOf(part).ticks.end();
    return found != detailsOf(part).ticks.end() ? &found->second : nullptr;
}

std::string tickAt(const Subject& subject, std::size_t axis, std::int64_t position) {
    const std::vector<std::string>* ticks = ticksOf(subject, axis);
    if (ticks == nullptr) return std::to_string(position);
    const std::string& text = ticks->at(position);
    std::size_t end = 0;
    for (int characters = 0; end < text.size() && ((text[end] & 0xc0) == 0x80 || ++characters <= 12);) ++end;
    return end < text.size() ? text.substr(0, end) + "..." : text;
}

Overlay::Label::Style styleOfNumber(std::string_view digits, double width, double em) {
    const double largeDigit = 2.2 * em;
    return static_cast<double>(digits.size()) * largeDigit <= width ? Overlay::Label::Style::large
                                                                    : Overlay::Label::Style::bare;
}

Overlay::Label tickLabel(std::string digits, glm::dvec2 onAxis, double em) {
    const double right = std::max(onAxis.x - 0.5 * em, 0.56 * em * static_cast<double>(digits.size()));
    return {{right, onAxis.y}, {1, 0.5}, {{std::move(digits), dimColour}}, Overlay::Label::Style::bare};
}

double roundStep(double least) {
    const double power = std::pow(10.0, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

}  // namespace cuscope::viewer
