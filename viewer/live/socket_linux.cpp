#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <asio/io_context.hpp>
#include <asio/local/stream_protocol.hpp>
#include <asio/read.hpp>
#include <asio/write.hpp>

#include <cstring>

#include "viewer/live/socket.hpp"

// Asio cannot pass descriptors, nor open them so that they close on exec. Those calls are the system's.
namespace cuscope::live {
namespace {

using Local = asio::local::stream_protocol;

Descriptor newSocket() {
    return Descriptor(checkCall(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "open a socket"));
}

Local::endpoint endpointOf(const std::filesystem::path& path) {
    if (path.native().size() >= sizeof(sockaddr_un::sun_path))
        throw MachineError(path.string() + ": the path of a socket has at most 107 bytes");
    return {path.string()};
}

/// A message of `bytes`, with room for one descriptor.
struct Envelope {
    Envelope(const void* data, std::size_t bytes) : contents{const_cast<void*>(data), bytes} {
        header.msg_iov = &contents;
        header.msg_iovlen = 1;
        header.msg_control = control;
        header.msg_controllen = CMSG_LEN(sizeof(int));
    }
    Envelope(const Envelope&) = delete;
    Envelope& operator=(const Envelope&) = delete;

    iovec contents;
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))]{};
    msghdr header{};
};

}  // namespace

struct Socket::State {
    explicit State(Descriptor open) : socket(context, Local(), open.get()) { open.release(); }

    asio::io_context context;
    Local::socket socket;
};

Socket::Socket(Descriptor open) : state_(std::make_unique<State>(std::move(open))) {}
Socket::Socket(Socket&&) noexcept = default;
Socket& Socket::operator=(Socket&&) noexcept = default;
Socket::~Socket() = default;

std::optional<Socket> Socket::connect(const std::filesystem::path& path) {
    Socket made(newSocket());
    asio::error_code error;
    made.state_->socket.connect(endpointOf(path), error);  // NOLINT(bugprone-unused-return-value): it is `error`.
    if (!error) return made;
    if (error == asio::error::connection_refused || error.value() == ENOENT) return std::nullopt;
    throw MachineError("cannot connect to " + path.string() + ": " + error.message());
}

std::vector<Descriptor> Socket::listen(const std::filesystem::path& path) {
    const std::string action = "listen at " + path.string();
    const Local::endpoint endpoint = endpointOf(path);
    std::vector<Descriptor> listening;
    const Descriptor& listener = listening.emplace_back(newSocket());
    checkCall(fchmod(listener.get(), S_IRUSR | S_IWUSR), action);
    checkCall(bind(listener.get(), endpoint.data(), static_cast<socklen_t>(endpoint.size())), action);
    checkCall(::listen(listener.get(), SOMAXCONN), action);
    return listening;
}

bool Socket::isOwnUser() const {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == geteuid() || peer.uid == 0);
}

void Socket::write(const void* data, std::size_t bytes) const {
    asio::error_code closed;
    asio::write(state_->socket, asio::buffer(data, bytes), closed);
}

void Socket::read(void* data, std::size_t bytes) const {
    asio::error_code error;
    asio::read(state_->socket, asio::buffer(data, bytes), error);
    if (error) throw Disconnected();
}

bool Socket::offer(const void* data, std::size_t bytes, const Descriptor& attached) const {
    Envelope envelope(data, bytes);
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    rights->cmsg_len = CMSG_LEN(sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    const int descriptor = attached.get();
    std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
    if (!attached) envelope.header.msg_controllen = 0;
    const ssize_t sent = sendmsg(number(), &envelope.header, MSG_DONTWAIT | MSG_NOSIGNAL);
    // TCP may take only a part, after which the other end could make no sense of the rest.
    if (sent >= 0 && static_cast<std::size_t>(sent) < bytes) shutDown();
    return sent >= 0;
}

Descriptor Socket::receive(void* data, std::size_t bytes) const {
    Envelope envelope(data, bytes);
    const ssize_t received = TEMP_FAILURE_RETRY(recvmsg(number(), &envelope.header, MSG_CMSG_CLOEXEC));
    if (received <= 0) throw Disconnected();
    int descriptor = -1;
    if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header); rights != nullptr && rights->cmsg_type == SCM_RIGHTS)
        std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
    Descriptor attached(descriptor);
    read(static_cast<char*>(data) + received, bytes - received);
    return attached;
}

bool Socket::waitUntil(std::chrono::steady_clock::time_point deadline) const {
    const std::chrono::nanoseconds left = std::max(deadline - std::chrono::steady_clock::now(), {});
    const timespec timeout{left.count() / 1'000'000'000, left.count() % 1'000'000'000};
    pollfd wanted{number(), POLLIN, 0};
    return ppoll(&wanted, 1, &timeout, nullptr) > 0;
}

void Socket::shutDown() const noexcept { shutdown(number(), SHUT_RDWR); }

int Socket::number() const { return state_->socket.native_handle(); }

struct Acceptor::State {
    Descriptor listener;
};

Acceptor::Acceptor(const std::filesystem::path&, std::vector<Descriptor> listening)
    : state_(std::make_unique<State>(State{std::move(listening.at(0))})) {}

Acceptor::~Acceptor() = default;

std::optional<Socket> Acceptor::accept() {
    const int accepted = accept4(state_->listener.get(), nullptr, nullptr, SOCK_CLOEXEC);
    if (accepted == -1 && errno == EINVAL) return std::nullopt;
    return Socket(Descriptor(checkCall(accepted, "accept a program")));
}

void Acceptor::shutDown() const noexcept { shutdown(state_->listener.get(), SHUT_RDWR); }

}  // namespace cuscope::live
