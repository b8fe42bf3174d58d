#include "viewer/live/listener.hpp"

#include <cstdlib>
#include <future>
#include <list>
#include <sstream>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "interop/src/transient_file.hpp"
#include "viewer/base/names.hpp"
#include "viewer/live/address.hpp"
#include "viewer/live/receiver.hpp"
#include "viewer/live/remote.hpp"

namespace cuscope::live {

struct Listener::State {
    struct Program {
        std::shared_ptr<Socket> socket;
        std::future<void> served;
    };

    explicit State(const std::filesystem::path& socket) : address(socket) {}

    void serve(const Socket& socket) {
        ++connected;
        const std::shared_ptr<void> leave(nullptr, [this](void*) {
            lastLeft = std::chrono::steady_clock::now();
            --connected;
        });
        receive(socket, reception, requests);
#ifdef __GLIBC__
        malloc_trim(0);  // Frames of changing sizes leave gaps in the heap, which would add up over many runs.
#endif
    }

    void admit(Socket accepted) {
        const std::lock_guard lock(mutex);
        if (!isOpen) return;
        const auto socket = std::make_shared<Socket>(std::move(accepted));
        programs.push_back({socket, std::async(std::launch::async, &State::serve, this, std::cref(*socket))});
    }

    void forgetEnded() {
        const std::lock_guard lock(mutex);
        programs.remove_if([](const Program& program) {
            return program.served.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
    }

    void acceptAll() {
        for (;; forgetEnded()) {
            try {
                std::optional<Socket> accepted = acceptor->accept();
                if (!accepted) return;
                if (accepted->isOwnUser()) admit(std::move(*accepted));
            } catch (const std::exception& error) {
                // Out of descriptors or threads. Those who wait are still there once others have gone.
                reception.complain(error.what());
                if (isStopping) return;
                std::this_thread::sleep_for(std::chrono::milliseconds(200));
            }
        }
    }

    Address address;
    std::vector<Descriptor> listening;  ///< Until the acceptor takes them.
    std::optional<Acceptor> acceptor;
    std::list<TransientFile> files;
    Reception reception;
    Requests requests;
    std::mutex mutex;  ///< Of the next two.
    bool isOpen = false;
    std::list<Program> programs;
    std::atomic<int> connected = 0;
    std::atomic<std::chrono::steady_clock::time_point> lastLeft = std::chrono::steady_clock::now();
    std::atomic<bool> isStopping = false;
    std::thread accepting;
};

Listener::Listener(const std::filesystem::path& socket) : state_(std::make_unique<State>(socket)) {
    const Address& address = state_->address;
    if (const char* inherited = std::getenv(inheritedListener)) {
        std::istringstream numbers(inherited);
        for (Descriptor::Number number = 0; numbers >> number;) state_->listening.emplace_back(number);
    } else {
        state_->listening = address.listen();
    }
    if (state_->listening.empty()) throw MachineError("another viewer listens at " + viewer::textOf(address.path()));
    // They are removed in this order, since another viewer may take the place as soon as the socket has gone.
    state_->files.emplace_back(address.urlFile());
    if (address.hasSocketFile()) state_->files.emplace_back(address.path());
}

Listener::~Listener() { stop(); }

void Listener::start(Reception reception) {
    state_->reception = std::move(reception);
    state_->acceptor.emplace(state_->address.path(), std::exchange(state_->listening, {}));
    const std::lock_guard lock(state_->mutex);
    state_->isOpen = true;
    state_->accepting = std::thread([this] { state_->acceptAll(); });
}

void Listener::adopt(Descriptor connection) {
    state_->forgetEnded();
    state_->admit(socketOfProgram(std::move(connection)));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
void Listener::prefer(std::vector<std::string> names) { state_->requests.prefer(names); }

void Listener::setSeen(bool isSeen) { state_->requests.isSeen = isSeen; }

void Listener::setSparing(bool isSparing) { state_->requests.isSparing = isSparing; }

void Listener::lose(const std::string& name) { state_->requests.lose(name); }

std::chrono::steady_clock::time_point Listener::lastUse() const {
    return state_->connected > 0 ? std::chrono::steady_clock::now() : state_->lastLeft.load();
}

void Listener::stop() {
    while (!state_->files.empty()) state_->files.pop_front();
    // A viewer that has not started is about to say why. A program looks for that once the socket closes.
    for (Descriptor& descriptor : state_->listening) descriptor.release();
    if (!state_->accepting.joinable()) return;
    state_->isStopping = true;
    state_->acceptor->shutDown();
    state_->accepting.join();
    const std::lock_guard lock(state_->mutex);
    state_->isOpen = false;
    for (const State::Program& program : state_->programs) program.socket->shutDown();
    state_->programs.clear();
    state_->acceptor.reset();
}

}  // namespace cuscope::live
