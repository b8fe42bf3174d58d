#pragma once

#include <future>

#include "viewer/session/session.hpp"

namespace cuscope::viewer {

constexpr std::int64_t usualMemoryBudget = std::int64_t{4} << 30;

/// What a session starts with.
struct SessionOptions {
    std::vector<std::filesystem::path> paths;
    std::optional<std::filesystem::path> reference;
    std::optional<std::filesystem::path> labels;
    std::optional<std::filesystem::path> colours;

    /// By the name of an attachment: one file for all the paths, or one for each. An empty one stands for none.
    std::map<std::string, std::vector<std::filesystem::path>> attached;

    bool demo = false;
    bool watch = false;
    OpenOptions open;
    std::int64_t memoryBudget = usualMemoryBudget;
    std::int64_t historyBytes = usualHistoryBytes;
    std::optional<std::int64_t> step;

    std::vector<Action> actions;  ///< Run at once, so they cannot look at a source.
};

/// The files that go with one of the paths. Throws an InputError if a flag has too many or too few.
AttachedFiles attachedTo(std::size_t path, const SessionOptions& options);

/// Owns a session and its sources. The first starts decoding at once, while the caller opens GL and tries CUDA.
class Startup {
public:
    explicit Startup(const SessionOptions& options);
    Startup(const Startup&) = delete;
    Startup& operator=(const Startup&) = delete;

    /// If no back end was found, this ends the loads that wait for one.
    ~Startup() { promise_ = {}; }

    /// Lets the loads finish. Call it once.
    Session& begin(Backend backend);

    /// The sources of the paths and the demo, and those of the reference.
    const std::vector<SourceId>& named() const { return named_; }
    const std::vector<SourceId>& references() const { return references_; }

private:
    std::promise<Backend> promise_;
    std::shared_future<Backend> backend_;
    SessionOptions options_;
    Library library_;
    std::vector<SourceId> named_;
    std::vector<SourceId> references_;
    SourceId labels_ = 0;
    std::optional<Session> session_;
};

}  // namespace cuscope::viewer
