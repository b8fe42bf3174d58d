#include "viewer/sources/reception.hpp"

#include <atomic>
#include <cmath>

#include "viewer/base/failure.hpp"
#include "viewer/live/gpu_budget.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

/// Each program has a thread of its own.
std::int64_t programOfThread() {
    static std::atomic<std::int64_t> programs = 0;
    thread_local const std::int64_t program = ++programs;
    return program;
}

}  // namespace

live::Reception receptionFor(const LiveOptions& options, const Backend& backend,
                             std::function<void(const live::Frame& given, FramePtr)> take) {
    live::Reception reception{.period = std::chrono::microseconds(std::llround(1e6 / options.rate.value_or(30))),
                              .sizeLimit = options.sizeLimit};
    if (backend.memory() == Memory::device) reception.device = backend.device;
    backend.releaseReserves();
    const live::FrameSink record = options.record.empty() ? nullptr : live::recordingSink(options.record);
    reception.prepare = [&backend, record, take = std::move(take)](live::Frame given) {
        given.stamp.program = programOfThread();
        Frame prepared = given.isInSlot ? prepareParked(given.part, backend) : prepareLive(given.part, backend);
        return [=, &backend, frame = arrived(std::move(prepared), given.stamp, given.container())] {
            if (record) record(given, backend.enter());
            take(given, frame);
        };
    };
    reception.complain = report;
    return reception;
}

LiveFeed::LiveFeed(live::Listener& listener, Inbox& inbox, History& history, const LiveOptions& options,
                   const Backend& backend, const std::function<void()>& wake)
    : listener_(listener) {
    if (!options.rate && options.record.empty()) sparing_.emplace(gpuLoadOf(backend));
    const auto lose = [&listener, wake](const std::vector<std::string>& names) {
        for (const std::string& name : names) listener.lose(name);
        wake();
    };
    const auto park = [&inbox, &backend, wake] {
        if (inbox.gpuBytes().offScreen == 0) return;
        try {
            const cudaStream_t stream = backend.enter();
            if (inbox.park(live::roomOnGpu() < 0 ? 0 : live::offScreenBytes, stream)) wake();
        } catch (const std::exception& error) {
            inbox.complain("a live frame stays on the GPU: " + Failure::of(error).message);
        }
    };
    const auto take = [&inbox, &history, &backend, lose, park, wake](const live::Frame& given, const FramePtr& frame) {
        const std::string name = given.listedName();
        if (given.trappedAt) inbox.trap({name, frame, unravel(*given.trappedAt, given.part.tensor.shape)});
        lose(inbox.post(name, frame));
        history.add(name, *frame, given.part, backend.enter(), given.isSummarized);
        wake();
        park();
    };
    live::Reception reception = receptionFor(options, backend, take);
    reception.tidy = park;
    reception.spareBytes = [&inbox] { return live::spareBytesFor(inbox.gpuBytes().onScreen); };
    reception.parks = [&inbox](const std::string& name, std::int64_t bytes) {
        // Measuring may take memory too, so on a GPU that is nearly full it is left to the CPU.
        return inbox.wouldPark(live::offScreenBytes, name, bytes) && live::roomOnGpu() >= bytes;
    };
    reception.summarize = [&inbox, &history, &listener, wake](const std::vector<live::Summary>& summaries) {
        for (auto [name, stamp, findings] : summaries) {
            stamp.program = programOfThread();
            for (const std::string& lost : inbox.summarize(name, findings.hasNan != 0)) listener.lose(lost);
            history.add(name, stamp, live::figuresOf(findings), std::nullopt);
        }
        wake();
    };
    reception.announce = [&inbox, lose](const std::string& name) { lose(inbox.announce(name)); };
    reception.ended = [&inbox, park, wake](const std::vector<std::string>& names) {
        inbox.end(names);
        wake();
        park();
    };
    reception.complain = [&inbox, wake](const std::string& problem) {
        inbox.complain(problem);
        wake();
    };
    listener.prefer({});
    listener.start(std::move(reception));
}

bool LiveFeed::pace(bool isSeen, Sparing::Clock::time_point lastInput) {
    const bool spares = sparing_ && sparing_->isDue(Sparing::Clock::now(), lastInput);
    listener_.setSeen(isSeen);
    listener_.setSparing(spares);
    return isSeen && spares;
}

void LiveFeed::prefer(std::vector<std::string> names) {
    if (names != preferred_) listener_.prefer(preferred_ = std::move(names));
}

}  // namespace cuscope::viewer
