#include "viewer/layers/top/top_layer.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {

Affine affineOf(const glm::dmat4& matrix) {
    Affine affine;
    for (int i = 0; i < 12; ++i) affine.rows[i / 4][i % 4] = matrix[i % 4][i / 4];
    return affine;
}

glm::dmat4 TopLayer::placeOfMarks(const Sight& sight) const {
    if (!sight.isFlat() || !detailsOf(source()).normalized) return sight.place;
    return glm::scale(sight.place, glm::dvec3(source().length("w"), source().length("h"), 1));
}

Stretch TopLayer::stretchOver(const Sight& sight, std::int64_t width, std::int64_t height) const {
    const glm::dvec3 ratio = glm::dvec3(width, height, 1) / glm::dvec3(source().length("w"), source().length("h"), 1);
    return {affineOf(glm::scale(glm::dmat4(1), ratio) * glm::inverse(sight.place))};
}

std::optional<std::int64_t> TopLayer::rowAt(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const {
    const std::optional<Strokes> all = strokes(sight);
    const Vec3 at{static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
    const Nearest found = all ? layerEngineFor(source().tensor.memory).find(*all, sight.pen, at, stream) : Nearest{};
    return found.distance <= 2.0 * sight.pen.width ? std::optional(found.index) : std::nullopt;
}

Rgba8 colourSetting(const Style& style, std::string_view key, Rgba8 usual) {
    const std::array colours{usual,
                             rgba8(255, 255, 255),
                             rgba8(0, 0, 0),
                             rgba8(255, 0, 0),
                             rgba8(0, 255, 0),
                             rgba8(0, 0, 255),
                             rgba8(255, 255, 0),
                             rgba8(255, 0, 255),
                             rgba8(0, 255, 255)};
    return colours.at(choiceOf<std::size_t>(style.word(key), settingNamed(key).words));
}

Control controlFor(const Style& style, std::string_view key, double value, std::optional<Range> limits) {
    const SettingRow& row = settingNamed(key);
    const std::string title(row.title);
    const Action action("style", key);
    if (!row.words.empty()) return Control::choice(title, action, style.word(key), row.words);
    if (key.ends_with(".visible") || key.ends_with(".captions")) return Control::toggle(title, action, style.isOn(key));
    return {Control::Type::realSlider, title, action, style.number(key).value_or(value), limits.value_or(row.limits)};
}

std::string textAlongLast(const Tensor& tensor, Index index, cudaStream_t stream) {
    index.push_back(0);
    const Probe probe(tensor, std::move(index), tensor.shape.size() - 1, stream);
    std::string text = probe.text();
    for (std::int64_t i = 1; i < probe.size(); ++i) text += ", " + probe.text(i);
    return text;
}

}  // namespace cuscope::viewer
