#include "viewer/live/win32.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <shared_mutex>

#include "viewer/base/names.hpp"
#include "viewer/live/protocol.hpp"
#include "viewer/live/socket.hpp"

// A socket is a named pipe here. It carries no descriptors, so frames always go through it as bytes.
namespace cuscope::live {
namespace {

namespace fs = std::filesystem;
using viewer::textOf;

/// So many programs can connect while the viewer starts, or stands still.
constexpr std::size_t backlog = 32;

constexpr DWORD bufferBytes = 1 << 20;

/// A pipe has no place in the file system, so the path only gives it a name.
std::wstring pipeNameFor(const fs::path& path) {
    std::wstring text = path.lexically_normal().native();
    CharLowerW(text.data());
    return LR"(\\.\pipe\cuscope-)" + userId() + L'-' + std::to_wstring(hashOf(textOf(text)));
}

/// All the instances of a pipe have the owner and the access list of the first, which may be another user's.
Descriptor newInstance(const fs::path& path) {
    const std::string action = "listen at " + textOf(path);
    const std::wstring name = pipeNameFor(path);
    Descriptor pipe = checkHandle(
        CreateNamedPipeW(name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED, PIPE_REJECT_REMOTE_CLIENTS,
                         PIPE_UNLIMITED_INSTANCES, bufferBytes, bufferBytes, 0, ownerOnly()),
        action);
    if (!isOwnedByUser(handleOf(pipe))) throw MachineError("another user listens at " + textOf(path));
    return pipe;
}

Descriptor newEvent() { return checkHandle(CreateEventW(nullptr, TRUE, FALSE, nullptr), "make an event"); }

/// One call on a pipe, which goes on in the background until it ends or this is destroyed.
class Operation {
public:
    /// `begin` makes the call with an OVERLAPPED, and gives its result.
    template <class Begin>
    Operation(const Descriptor& pipe, const Begin& begin) : pipe_(handleOf(pipe)) {
        overlapped_.hEvent = event();
        isUnderWay_ = begin(&overlapped_) != FALSE || GetLastError() == ERROR_IO_PENDING;
        if (!isUnderWay_) SetEvent(event());
    }
    Operation(const Operation&) = delete;
    Operation& operator=(const Operation&) = delete;
    ~Operation() { end(); }

    /// It is set when the call has ended.
    HANDLE event() const { return handleOf(event_); }

    /// False if the time has run out first.
    bool waitFor(const Descriptor& stop, DWORD milliseconds) const {
        const std::array events{event(), handleOf(stop)};
        return WaitForMultipleObjects(events.size(), events.data(), FALSE, milliseconds) != WAIT_TIMEOUT;
    }

    /// Cancels the call if need be. Gives the bytes that it moved, or nothing if it failed.
    std::optional<DWORD> end() {
        if (!std::exchange(isUnderWay_, false)) return std::nullopt;
        if (!HasOverlappedIoCompleted(&overlapped_)) CancelIoEx(pipe_, &overlapped_);
        DWORD bytes = 0;
        return GetOverlappedResult(pipe_, &overlapped_, &bytes, TRUE) != FALSE ? std::optional(bytes) : std::nullopt;
    }

private:
    HANDLE pipe_;
    Descriptor event_ = newEvent();
    OVERLAPPED overlapped_{};
    bool isUnderWay_ = false;
};

}  // namespace

struct Socket::State {
    explicit State(Descriptor open) : pipe(std::move(open)) {}

    /// Repeats ReadFile or WriteFile until all the bytes have moved. False if the connection ends first.
    template <class Call, class Byte>
    bool transfer(Call call, Byte* data, std::size_t bytes) {
        const std::shared_lock lock(closing);
        while (bytes > 0 && pipe) {
            const auto part = static_cast<DWORD>(std::min<std::size_t>(bytes, bufferBytes));
            Operation operation(pipe, [&](OVERLAPPED* at) { return call(handleOf(pipe), data, part, nullptr, at); });
            operation.waitFor(stop, INFINITE);
            const std::optional<DWORD> moved = operation.end();
            if (!moved) return false;
            data += *moved;
            bytes -= *moved;
        }
        return bytes == 0;
    }

    /// Only closing the pipe tells the other end, and `shutDown` may do that once no other call uses it.
    std::shared_mutex closing;
    Descriptor pipe;
    Descriptor stop = newEvent();

    // The last offer, which the system finishes when the pipe has room. Offers are made one at a time.
    std::string offered;
    std::optional<Operation> offering;
};

Socket::Socket(Descriptor open) : state_(std::make_unique<State>(std::move(open))) {}
Socket::Socket(Socket&&) noexcept = default;
Socket& Socket::operator=(Socket&&) noexcept = default;
Socket::~Socket() = default;

std::optional<Socket> Socket::connect(const fs::path& path) {
    // Whoever listens may learn who this is, but cannot act as this user.
    constexpr DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
    const std::string action = "connect to " + textOf(path);
    const std::wstring name = pipeNameFor(path);
    HANDLE pipe = CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, flags, nullptr);
    if (pipe == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_NOT_FOUND) return std::nullopt;
    return Socket(checkHandle(pipe, action));
}

std::vector<Descriptor> Socket::listen(const fs::path& path) {
    std::vector<Descriptor> instances(backlog);
    for (Descriptor& instance : instances) instance = newInstance(path);
    return instances;
}

/// At the viewer's end this is always true, since the pipe's access list has let the other end in.
bool Socket::isOwnUser() const { return isOwnedByUser(handleOf(state_->pipe)); }

void Socket::write(const void* data, std::size_t bytes) const {
    state_->transfer(WriteFile, static_cast<const char*>(data), bytes);
}

void Socket::read(void* data, std::size_t bytes) const {
    if (!state_->transfer(ReadFile, static_cast<char*>(data), bytes)) throw Disconnected();
}

bool Socket::offer(const void* data, std::size_t bytes, const Descriptor&) const {
    State& state = *state_;
    const std::shared_lock lock(state.closing);
    if (!state.pipe || (state.offering && !state.offering->waitFor(state.stop, 0))) return false;
    state.offering.reset();
    state.offered.assign(static_cast<const char*>(data), bytes);
    state.offering.emplace(state.pipe, [&](OVERLAPPED* at) {
        return WriteFile(handleOf(state.pipe), state.offered.data(), static_cast<DWORD>(bytes), nullptr, at);
    });
    return true;
}

Descriptor Socket::receive(void* data, std::size_t bytes) const {
    read(data, bytes);
    return {};
}

bool Socket::waitUntil(std::chrono::steady_clock::time_point deadline) const {
    const std::shared_lock lock(state_->closing);
    HANDLE pipe = handleOf(state_->pipe);
    const auto isReadable = [&] {
        DWORD bytes = 0;
        return !state_->pipe || PeekNamedPipe(pipe, nullptr, 0, nullptr, &bytes, nullptr) == FALSE || bytes > 0;
    };
    if (isReadable()) return true;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) return false;
    // A read of no bytes ends when there is something to read.
    char none = 0;
    const Operation operation(state_->pipe, [&](OVERLAPPED* at) { return ReadFile(pipe, &none, 0, nullptr, at); });
    return operation.waitFor(state_->stop, static_cast<DWORD>(left.count()));
}

void Socket::shutDown() const noexcept {
    SetEvent(handleOf(state_->stop));
    const std::lock_guard lock(state_->closing);
    state_->offering.reset();
    state_->pipe = {};
}

Descriptor::Number Socket::number() const { return state_->pipe.get(); }

struct Acceptor::State {
    struct Instance {
        Descriptor pipe;
        std::optional<Operation> connecting;
    };

    State(fs::path at, std::size_t count) : path(std::move(at)), instances(count) {}

    fs::path path;
    std::vector<Instance> instances;
    Descriptor stop = newEvent();
};

Acceptor::Acceptor(const fs::path& path, std::vector<Descriptor> listening)
    : state_(std::make_unique<State>(path, listening.size())) {
    for (std::size_t i = 0; i < listening.size(); ++i) state_->instances[i].pipe = std::move(listening[i]);
}

Acceptor::~Acceptor() = default;

std::optional<Socket> Acceptor::accept() {
    std::vector<HANDLE> events{handleOf(state_->stop)};
    for (State::Instance& instance : state_->instances) {
        // The call fails, and so ends at once, if a program has connected already.
        const auto connect = [&](OVERLAPPED* at) { return ConnectNamedPipe(handleOf(instance.pipe), at); };
        if (!instance.connecting) instance.connecting.emplace(instance.pipe, connect);
        events.push_back(instance.connecting->event());
    }
    const DWORD first = WaitForMultipleObjects(events.size(), events.data(), FALSE, INFINITE);
    if (first == WAIT_FAILED) failCall("accept a program");
    if (first == WAIT_OBJECT_0) return std::nullopt;

    State::Instance& connected = state_->instances[first - WAIT_OBJECT_0 - 1];
    Descriptor next = newInstance(state_->path);
    connected.connecting.reset();
    return Socket(std::exchange(connected.pipe, std::move(next)));
}

void Acceptor::shutDown() const noexcept { SetEvent(handleOf(state_->stop)); }

}  // namespace cuscope::live
