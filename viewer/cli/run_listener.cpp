#include <cstdio>
#include <future>

#include "viewer/cli/app.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/sources/info.hpp"
#include "viewer/sources/reception.hpp"

namespace cuscope::viewer {

ExitStatus runListener(const Options& options) {
    if (!options.paths.empty() || options.demo || options.reference || options.output || options.save)
        throw InputError("without a window, --listen takes no files and no --output: only --info, --at and --element");
    Backend backend;
    std::mutex printing;
    std::promise<void> outputClosed;
    std::once_flag once;
    live::Listener listener;
    backend = findBackendWithoutGl(options.backend, Memory::device);

    listener.start(receptionFor({options.liveRate, options.open.read.sizeLimit, options.record}, backend,
                                [&](const live::Frame& given, const FramePtr& frame) {
                                    const std::string name = given.sourceName();
                                    if (!frame->note.empty()) report(name + ": " + frame->note);
                                    try {
                                        InfoRequest request = options.request;
                                        if (given.trappedAt)
                                            request.trapped = unravel(*given.trappedAt, given.part.tensor.shape);
                                        const std::string line =
                                            infoOf(name, *frame, request, std::nullopt, backend.enter()) + '\n';
                                        const std::lock_guard lock(printing);
                                        if (std::fputs(line.c_str(), stdout) == EOF || std::fflush(stdout) != 0)
                                            std::call_once(once, [&] { outputClosed.set_value(); });
                                    } catch (const InputError& error) {
                                        report(Failure::of(error, name).message);
                                    }
                                }));
    outputClosed.get_future().wait();
    throw MachineError("cannot write to standard output");
}

}  // namespace cuscope::viewer
