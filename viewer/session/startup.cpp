#include "viewer/session/startup.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuscope::viewer {

AttachedFiles attachedTo(std::size_t path, const SessionOptions& options) {
    AttachedFiles attached;
    for (const auto& [name, files] : options.attached) {
        if (files.size() != 1 && files.size() != options.paths.size()) {
            throw InputError(fmt::format("--{} is given once, or once for each file, and not {} times for {}", name,
                                         files.size(), options.paths.size()));
        }
        if (const std::filesystem::path& file = files[files.size() > 1 ? path : 0]; !file.empty())
            attached[name] = file;
    }
    return attached;
}

Startup::Startup(const SessionOptions& options)
    : backend_(promise_.get_future()),
      options_(options),
      library_(std::make_shared<Opener>(options.open, backend_), options.memoryBudget, options.watch,
               options.historyBytes) {
    library_.seek(options.step, {});
    if (options.demo) named_.push_back(library_.add("demo", Origin::demo));
    for (std::size_t i = 0; i < options.paths.size(); ++i)
        std::ranges::copy(library_.add(options.paths[i], Role::picture, attachedTo(i, options)),
                          std::back_inserter(named_));

    const auto isPart = [this](SourceId id) { return library_[id].file.key.has_value(); };
    const auto requireOne = [](const std::filesystem::path& path, std::size_t count) {
        if (count != 1) throw InputError(fmt::format("{}: one source is needed, and this has {}", textOf(path), count));
    };
    if (options.reference) {
        // The parts of one file go with the parts of the sources, by their keys.
        references_ = library_.add(*options.reference, Role::reference);
        if (!library_[references_.front()].file.folder.empty() || !std::ranges::all_of(named_, isPart) ||
            !isPart(references_.front()))
            requireOne(*options.reference, references_.size());
    }
    if (options.labels) {
        const std::vector<SourceId> labels = library_.add(*options.labels, Role::labels);
        requireOne(*options.labels, labels.size());
        labels_ = labels.front();
    }
    if (options.colours) {
        if (const std::size_t count = library_.add(*options.colours, Role::colours).size();
            count != 1 && count != named_.size()) {
            throw InputError(fmt::format("{}: it has {} colour images for {} depth images", textOf(*options.colours),
                                         count, named_.size()));
        }
    }
    for (const std::string& pattern : options.open.parts) {
        const auto matches = [&](SourceId id) { return isPart(id) && matchesGlob(pattern, *library_[id].file.key); };
        if (std::ranges::none_of(named_, matches) && std::ranges::none_of(references_, matches))
            throw InputError(fmt::format("--part: no file can be read as having a part \"{}\"", pattern));
    }

    if (options.step && !library_.hasRecordings()) throw InputError("--step needs a recording");

    std::vector<SourceId> first{library_.nth(0), references_.size() == 1 ? references_.front() : 0, labels_};
    std::erase(first, 0);
    library_.prefetch(first);
}

Session& Startup::begin(Backend backend) {
    promise_.set_value(std::move(backend));
    Session& session = session_.emplace(library_, backend_.get(), options_.memoryBudget);
    session.current = library_.nth(0);
    session.reference = references_.empty() ? 0 : references_.front();
    session.labels = labels_;
    session.playing = options_.demo;
    for (const Action& action : options_.actions) session.act(action);
    return session;
}

}  // namespace cuscope::viewer
