#include "viewer/live/program_recording.hpp"

#include <cuscope/error.hpp>

#include <cstdlib>

#include "interop/src/text.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

// Nothing here is ever destroyed, since other threads may go on calling `show` while the program exits.

struct State {
    std::mutex mutex;
    bool hasBegun = false;
    ProgramRecording recording;
};

std::atomic<const std::filesystem::path*>& folder() {
    static std::atomic<const std::filesystem::path*> chosen =
        new std::filesystem::path(pathInVariable("CUSCOPE_RECORD"));
    return chosen;
}

/// The child of a fork has none of its parent's threads. It records into the same folder, with files of its own.
std::atomic<State*>& state() {
    static std::atomic<State*> current = [] {
        callAfterFork([] { state() = new State; });
        return new State;
    }();
    return current;
}

std::int64_t recordingLimit() {
    const char* text = std::getenv("CUSCOPE_RECORD_LIMIT");
    if (text == nullptr || *text == '\0') return std::int64_t{16} << 30;
    char* end = nullptr;
    const double bytes = std::strtod(text, &end);
    if (*end == '\0' && bytes >= 0 && bytes <= 0x1p60) return static_cast<std::int64_t>(bytes);
    throw InputError(concat("CUSCOPE_RECORD_LIMIT is a number of bytes, such as 5e10, and not \"", text, '"'));
}

std::shared_ptr<Recorder::Destination> destinationAt(const std::filesystem::path& path) {
    return std::make_shared<Recorder::Destination>(Recorder::Destination{RecordingWriter(path, recordingLimit())});
}

}  // namespace

ProgramRecording beginRecording() {
    if (folder().load()->empty()) return {};
    State& own = *state();
    const std::lock_guard lock(own.mutex);
    if (std::exchange(own.hasBegun, true) || folder().load()->empty()) return own.recording;
    try {
        if (own.recording.recorder == nullptr) own.recording.recorder = &Recorder::make();
        own.recording.destination = destinationAt(*folder());
    } catch (const std::exception& error) {
        sayOnce(concat("not recorded: ", error.what()));
    }
    return own.recording;
}

ProgramRecording runningRecording() {
    State& own = *state();
    const std::lock_guard lock(own.mutex);
    return own.recording;
}

void record(const std::filesystem::path& to) {
    State& own = *state();
    std::unique_lock lock(own.mutex);
    folder() = new std::filesystem::path(to.empty() ? to : std::filesystem::absolute(to));
    own.hasBegun = false;
    own.recording.destination.reset();
    Recorder* recorder = own.recording.recorder;
    lock.unlock();
    if (recorder != nullptr) recorder->drain();
}

FrameSink recordingSink(const std::filesystem::path& to) {
    const std::shared_ptr<Recorder::Destination> destination = destinationAt(to);
    const std::shared_ptr<Recorder> recorder(&Recorder::make(), std::mem_fn(&Recorder::close));
    return [=](const Frame& frame, cudaStream_t stream) { recorder->add(destination, frame, frame.stamp, stream); };
}

}  // namespace cuscope::live
