#include "viewer/src/startup.hpp"

#include <fmt/format.h>

#include "viewer/src/names.hpp"

namespace cuscope::viewer {

Startup::Startup(const Options& options)
    : backend_(promise_.get_future()), library_(options.read, options.memoryBudget, backend_), state_(options.state) {
    if (options.demo) library_.addDemo();
    state_.playing = options.demo;
    for (const std::filesystem::path& path : options.paths) library_.add(path);
    named_ = library_.size();

    if (options.reference) {
        library_.add(*options.reference);
        if (library_.size() > named_ + 1) {
            throw InputError(fmt::format("{}: a reference is one source, and this has {}", textOf(*options.reference),
                                         library_.size() - named_));
        }
        state_.reference = named_;
    }
    if (library_.size() > 0) library_.prefetch({0, state_.reference.value_or(0)});
}

Session Startup::begin(Backend backend) {
    promise_.set_value(std::move(backend));
    return {library_, backend_.get(), state_};
}

}  // namespace cuscope::viewer
