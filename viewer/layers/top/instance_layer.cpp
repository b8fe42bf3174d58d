#include "viewer/layers/top/instance_layer.hpp"

#include <fmt/format.h>

#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

/// An attachment of one number for each instance, or else a further column of a picture's boxes.
Numbers columnOf(const Part& part, PartPtr Part::*member, std::int64_t column, std::int64_t item) {
    if (part.*member) return Numbers(itemOf(part, member, item));
    if (!part.boxes || part.kind() != Kind::image || part.boxes->tensor.shape.back() <= column) return {};
    return Numbers(narrowed(itemOf(part, &Part::boxes, item), 1, column));
}

Numbers scoresOf(const Part& part, std::int64_t item) { return columnOf(part, &Part::scores, 4, item); }
Numbers classesOf(const Part& part, std::int64_t item) { return columnOf(part, &Part::classes, 5, item); }

}  // namespace

Instances InstanceLayer::instancesIn(const Part& part, std::int64_t item, std::int64_t rows) const {
    const auto ifMatching = [rows](const Numbers& numbers) { return numbers.rows() == rows ? numbers : Numbers{}; };
    return {ifMatching(classesOf(part, item)), ifMatching(scoresOf(part, item)),
            style().number("scores.threshold").value_or(-HUGE_VAL), colourSetting(style(), key("color"), 0)};
}

void InstanceLayer::prepare(cudaStream_t stream) {
    summary_ = nullptr;
    if (subject().em == 0) return;
    summary_ = &summaries_.get(subject().annotated, [&] {
        Summary summary{source()};
        for (const auto member : {&Part::boxes, &Part::classes, &Part::scores}) {
            if (PartPtr& part = summary.onHost.*member) part = std::make_shared<Part>(downloaded(*part, stream));
        }
        for (std::int64_t item = 0; item < std::min<std::int64_t>(itemCount(source()), 4096); ++item) {
            const Numbers scores = scoresOf(summary.onHost, item);
            const Numbers classes = classesOf(summary.onHost, item);
            if (scores.rows() > 0 && !summary.scores) summary.scores = Range{0, 1};
            for (std::int64_t i = 0; i < std::max(scores.rows(), classes.rows()); ++i) {
                const double score = i < scores.rows() ? scores(i) : HUGE_VAL;
                if (std::isfinite(score))
                    summary.scores = {std::min(summary.scores->lo, score), std::max(summary.scores->hi, score)};
                if (i >= classes.rows()) continue;
                double& best = summary.bestScores.try_emplace(classes.integer(i), score).first->second;
                best = std::max(best, score);
            }
        }
        return summary;
    });
}

std::string InstanceLayer::nameOfClass(std::int64_t id) const {
    const std::map<std::int64_t, std::string>& names = detailsOf(source()).names;
    const auto named = names.find(id);
    return named != names.end() ? named->second : fmt::format("class {}", id);
}

Text InstanceLayer::captionOf(std::int64_t item, std::int64_t row, std::int64_t rows) const {
    const Instances instances = instancesIn(onHost(), item, rows);
    std::string words = instances.classes.rows() > 0 ? nameOfClass(instances.classes.integer(row)) : "";
    if (instances.scores.rows() > 0) words += fmt::format("{}{:.2f}", words.empty() ? "" : " ", instances.scores(row));
    // Text lies on a dark back.
    return {words, over(instances.colourOf(row), rgba8(255, 255, 255), 0.6f)};
}

void InstanceLayer::explain(Overlay& overlay) const {
    if (colourSetting(style(), key("color"), 0) != 0) return;
    const double threshold = style().number("scores.threshold").value_or(-HUGE_VAL);
    for (const auto& [id, best] : summary_->bestScores) {
        const LegendRow row{labelColour(id), nameOfClass(id)};
        if (overlay.legend.size() >= 256) return;
        if (best >= threshold && std::ranges::count(overlay.legend, row.name, &LegendRow::name) == 0)
            overlay.legend.push_back(row);
    }
}

std::vector<Control> InstanceLayer::controls() const {
    std::vector<Control> controls{controlFor(style(), key("color"))};
    if (summary_ != nullptr && summary_->scores)
        controls.push_back(controlFor(style(), "scores.threshold", summary_->scores->lo, summary_->scores));
    return controls;
}

}  // namespace cuscope::viewer
