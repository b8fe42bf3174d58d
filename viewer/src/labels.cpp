#include "viewer/src/labels.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include <cmath>

namespace cuscope::viewer {

Labels::Labels(std::shared_ptr<const Content> content, cudaStream_t stream) : content_(std::move(content)) {
    const View& view = content_->view;
    if (view.channels != 1) throw InputError(fmt::format("labels have one channel, and these have {}", view.channels));
    for (std::int64_t slice = 0; isFloat(view.type) && slice < content_->items * view.size.z; ++slice) {
        const Array host =
            content_->engine().probe(content_->item(slice / view.size.z).slice(slice % view.size.z), stream);
        for (std::int64_t i = 0; i < host.view.size.count(); ++i) {
            const double value = loadDouble(view.type, host.view.address(i, 0));
            if (!(value == std::trunc(value) && std::abs(value) < 0x1p63)) {
                throw InputError(fmt::format("labels are whole numbers, and one of these is {}", value));
            }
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
