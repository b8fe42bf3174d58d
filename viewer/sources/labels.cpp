#include "viewer/sources/labels.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {

Labels::Labels(std::shared_ptr<const Content> content, cudaStream_t stream) : content_(std::move(content)) {
    const View& view = content_->view;
    if (view.channels != 1) throw InputError(fmt::format("labels have one channel, and these have {}", view.channels));
    for (std::int64_t item = 0; isFloat(view.type) && item < content_->items; ++item) {
        if (const std::optional<std::int64_t> odd =
                content_->engine().find(content_->item(item), Oddity::notWhole, 0, stream)) {
            const Probe probe(content_->item(item), Texel::at(*odd, view.size), stream);
            throw InputError(fmt::format("labels are whole numbers, and one of these is {}", probe.text(0)));
        }
    }
}

View Labels::over(const Content& scan, std::int64_t item) const {
    if (content_->view.memory != scan.view.memory)
        throw MachineError("the labels and the source do not both fit the GPU");
    if (content_->items != 1 && content_->items != scan.items) {
        throw InputError(
            fmt::format("there are {} volumes of labels for {} of the source", content_->items, scan.items));
    }
    try {
        return alignment(*content_, scan).apply(content_->item(content_->items == 1 ? 0 : item));
    } catch (const InputError& error) {
        throw InputError(fmt::format("the labels do not fit: {}", error.what()));
    }
}

std::string Labels::nameOf(std::int64_t id) const {
    const std::string number =
        content_->view.type == Type::u64 ? fmt::to_string(static_cast<std::uint64_t>(id)) : fmt::to_string(id);
    const auto named = content_->labelNames.find(id);
    return named != content_->labelNames.end() ? fmt::format("{} ({})", named->second, number) : "label " + number;
}

}  // namespace cuscope::viewer
