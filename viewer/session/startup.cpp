#include "viewer/session/startup.hpp"

#include <fmt/format.h>

#include "viewer/base/names.hpp"

namespace cuscope::viewer {

Startup::Startup(const Options& options)
    : backend_(promise_.get_future()),
      library_({options.read, options.spacing, options.depth, backend_}, options.memoryBudget),
      state_(options.state) {
    if (options.demo) library_.addDemo();
    state_.playing = options.demo;
    for (const std::filesystem::path& path : options.paths) library_.add(path);
    named_ = library_.size();

    const auto addOne = [this](const std::optional<std::filesystem::path>& path,
                               Role role) -> std::optional<std::size_t> {
        if (!path) return std::nullopt;
        const std::size_t index = library_.size();
        library_.add(*path, role);
        if (library_.size() == index + 1) return index;
        throw InputError(
            fmt::format("{}: one source is needed, and this has {}", textOf(*path), library_.size() - index));
    };
    state_.reference = addOne(options.reference, Role::reference);
    state_.labels = addOne(options.labels, Role::labels);
    if (options.colours) {
        const std::size_t before = library_.size();
        library_.add(*options.colours, Role::colours);
        if (const std::size_t count = library_.size() - before; count != 1 && count != named_) {
            throw InputError(fmt::format("{}: it has {} colour images for {} depth images", textOf(*options.colours),
                                         count, named_));
        }
    }
    if (library_.size() > 0) library_.prefetch({0, state_.reference.value_or(0), state_.labels.value_or(0)});
}

Session Startup::begin(Backend backend) {
    promise_.set_value(std::move(backend));
    return {library_, backend_.get(), state_};
}

}  // namespace cuscope::viewer
