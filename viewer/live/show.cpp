#include <cuscope/error.hpp>
#include <cuscope/show.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include "interop/src/text.hpp"
#include "viewer/live/sending.hpp"

namespace cuscope {
namespace {

std::atomic<const char*> preferredViewer = nullptr;

void sendOrWarn(const live::Frame& frame, cudaStream_t stream, std::string_view socket = {}) {
    try {
        live::send(frame, stream, preferredViewer, socket);
    } catch (const InputError&) {
        throw;
    } catch (const std::exception& error) {
        live::warnOnce(error.what());
    }
}

}  // namespace

bool live::isDisabled() {
    const char* value = std::getenv("CUSCOPE_DISABLE");
    return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

void live::sayOnce(std::string_view message) {
    // Never destroyed: the destructor of a static object may call `show`.
    static auto& said = *new std::set<std::string, std::less<>>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    if (said.emplace(message).second) std::fputs(concat("cuscope: ", message, '\n').c_str(), stderr);
}

void live::warnOnce(std::string_view reason) { sayOnce(concat("not shown: ", reason)); }

bool detail::preferViewer(const char* program) noexcept {
    preferredViewer = program;
    return true;
}

void live::show(const Frame& frame, cudaStream_t stream, std::string_view socket) {
    if (!isDisabled()) sendOrWarn(frame, stream, socket);
}

void show(std::string_view name, const Samples& samples, cudaStream_t stream, const SourceOptions& options) {
    if (!live::isDisabled()) sendOrWarn(live::readFrame(name, samples, options), stream);
}

void record(const std::filesystem::path& folder) { live::record(folder); }

std::optional<NonFinite> firstNonFinite(bool reset) {
    return live::firstNonFinite(reset, live::patienceForInspections);
}

bool flush(std::chrono::milliseconds timeout) { return live::waitForDelivery(timeout); }

}  // namespace cuscope
