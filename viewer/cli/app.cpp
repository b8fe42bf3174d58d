#include "viewer/cli/app.hpp"

#include <cstdio>
#include <cstdlib>

#include "viewer/cli/doctor.hpp"
#include "viewer/cli/kit.hpp"
#include "viewer/live/address.hpp"
#include "viewer/ui/event_loop.hpp"

namespace cuscope::viewer {
namespace {

ExitStatus runWith(const Options& options) {
    if (options.doctor) {
        runDoctor(options.backend, options.output.has_value());
        return success;
    }
    if (options.buildFlags || options.gdbScript) {
        std::puts((options.buildFlags ? buildFlags() : gdbScript()).c_str());
        return success;
    }
    if (options.send) return runSender(options);
    if (options.serve) return runServer(options);
    if (!options.isWindowless()) return runWindow(options);
    return options.listen ? runListener(options) : runBatch(options);
}

}  // namespace

ExitStatus runLoop(ui::Screen& screen, Session& session, live::Listener* listener, const Options& options,
                   bool mayQuit) {
    std::optional<LiveFeed> feed;
    if (listener != nullptr) {
        feed.emplace(*listener, session.inbox, session.library.history(),
                     LiveOptions{options.liveRate, options.open.read.sizeLimit, options.record}, session.backend,
                     [&screen] { screen.wake(); });
    }
    return EventLoop(screen, session, {options.keys, options.watch, mayQuit}).run(feed ? &*feed : nullptr);
}

void loadNeededSources(Session& session) {
    session.library.settle(session.neededSources());
    for (const SourceId id : session.neededSources()) {
        if (const std::optional<Failure>& failure = session.library[id].failure) failure->raise();
    }
}

int programDevice() {
    const char* number = std::getenv(live::inheritedDevice);
    return number != nullptr ? std::stoi(number) : 0;
}

ExitStatus run(std::vector<std::string> arguments) {
    try {
        if (std::getenv(notebookVariable) != nullptr) return runNotebook();
        const std::optional<Options> options = parseOptions(std::move(arguments));
        const ExitStatus status = options ? runWith(*options) : success;
        if (std::fflush(stdout) != 0) throw MachineError("cannot write to standard output");
        return status;
    } catch (const std::exception& error) {
        const Failure failure = Failure::of(error);
        report(failure.message);
        return failure.status;
    }
}

}  // namespace cuscope::viewer
