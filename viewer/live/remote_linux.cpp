#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <regex>

#include "interop/src/text.hpp"
#include "viewer/live/protocol.hpp"
#include "viewer/live/remote.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

constexpr std::size_t longestUrl = 1024;
constexpr std::size_t longestAnswer = 2048;

/// A machine that has stopped answering for about a minute counts as gone.
void tune(const Descriptor& connection) {
    const auto set = [&](int level, int option, int value) {
        setsockopt(connection.get(), level, option, &value, sizeof value);
    };
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 20);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
    set(IPPROTO_TCP, TCP_SYNCNT, 3);
}

Socket dial(const std::string& host, const std::string& port) {
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &found))
        throw MachineError(concat("cannot find ", host, ": ", gai_strerror(error)));
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
    for (const addrinfo* each = found;; each = each->ai_next) {
        Descriptor connection(socket(each->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
        tune(connection);
        if (connect(connection.get(), each->ai_addr, each->ai_addrlen) == 0) return Socket(std::move(connection));
        if (each->ai_next == nullptr) failCall(concat("connect to ", host, ", port ", port));
    }
}

/// Reads no further than `end`, since the live protocol follows the answer.
std::string readThrough(const Socket& socket, std::string_view end) {
    std::string text;
    try {
        while (!text.ends_with(end) && text.size() < longestAnswer) socket.read(&(text += ' ').back(), 1);
    } catch (const Disconnected&) {
        text.pop_back();
    }
    return text;
}

Socket connectTo(const std::string& url) {
    const std::regex form(R"(http://(?:\[([\w:.]+)\]|([\w.-]+)):(\d+)(/[!-~]*\?token=\w+))");
    std::smatch parts;
    if (url.size() > longestUrl || !std::regex_match(url, parts, form))
        throw MachineError("it must be the whole address of a served viewer, as in http://HOST:PORT/?token=TOKEN");
    Socket viewer = dial(parts[1].str() + parts[2].str(), parts[3]);

    // The viewer checks the host to keep foreign pages out, and may not know the name that this machine has for it.
    const std::string request =
        concat("GET ", parts[4].str(), " HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n",
               "Upgrade: ", upgradeName, "\r\n\r\n");
    viewer.write(request.data(), request.size());
    const std::string head = readThrough(viewer, "\r\n\r\n");
    if (head.starts_with("HTTP/1.1 101")) return viewer;
    if (head.find("text/plain") == std::string::npos) throw MachineError("what answers there takes no live sources");
    throw MachineError(readThrough(viewer, "\n"));
}

/// Until `from` closes, and then it closes `to`.
void pump(const Socket& from, const Socket& to) {
    std::vector<char> bytes(1 << 16);
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(from.number(), bytes.data(), bytes.size()))) > 0;)
        to.write(bytes.data(), count);
    to.shutDown();
}

void bridge(const Socket& program, const std::string& url) {
    try {
        const Socket viewer = connectTo(url);
        const std::jthread replies([&] { pump(viewer, program); });
        pump(program, viewer);
    } catch (const std::exception& error) {
        const std::string reply = replyOf(Reply::Kind::unreachable, concat("CUSCOPE_URL: ", error.what()));
        program.write(reply.data(), reply.size());
        program.shutDown();
    }
}

}  // namespace

// To the program this is a forwarded socket, which drops descriptors, so the viewer asks for bytes.
Socket socketToViewer(const std::string& url) {
    std::array<int, 2> ends{};
    checkCall(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "open a socket");
    Descriptor near(ends[0]);
    deafThread([far = std::make_shared<Socket>(Descriptor(ends[1])), url] { bridge(*far, url); }).detach();
    return Socket(std::move(near));
}

Socket socketOfProgram(Descriptor connection) {
    tune(connection);
    return Socket(std::move(connection));
}

}  // namespace cuscope::live
