#include "viewer/live/listener.hpp"

#include <sys/socket.h>

#include <cstdlib>
#include <future>
#include <list>
#include <thread>

#include "interop/src/transient_file.hpp"
#include "viewer/live/address.hpp"
#include "viewer/live/receiver.hpp"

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
    }

    void forgetEnded() {
        programs.remove_if([](const Program& program) {
            return program.served.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
    }

    void acceptAll() {
        for (;; forgetEnded()) {
            try {
                std::optional<Socket> accepted = Socket::accept(listener);
                if (!accepted) return;
                if (!accepted->isOwnUser()) continue;
                const auto socket = std::make_shared<Socket>(std::move(*accepted));
                programs.push_back({socket, std::async(std::launch::async, &State::serve, this, std::cref(*socket))});
            } catch (const std::exception& error) {
                // Out of descriptors or threads. Those who wait are still there once others have gone.
                reception.complain(error.what());
                if (isStopping) return;
                std::this_thread::sleep_for(std::chrono::milliseconds(200));
            }
        }
    }

    Address address;
    Descriptor listener;
    std::optional<TransientFile> socketFile;
    Reception reception;
    Requests requests;
    std::list<Program> programs;
    std::atomic<int> connected = 0;
    std::atomic<std::chrono::steady_clock::time_point> lastLeft = std::chrono::steady_clock::now();
    std::atomic<bool> isStopping = false;
    std::thread accepting;
};

Listener::Listener(const std::filesystem::path& socket) : state_(std::make_unique<State>(socket)) {
    const char* inherited = std::getenv(inheritedListener);
    state_->listener = inherited != nullptr ? Descriptor(std::stoi(inherited)) : state_->address.listen();
    if (!state_->listener) throw MachineError("another viewer listens at " + state_->address.path().string());
    state_->socketFile.emplace(state_->address.path());
}

Listener::~Listener() { stop(); }

void Listener::start(Reception reception) {
    state_->reception = std::move(reception);
    state_->accepting = std::thread([this] { state_->acceptAll(); });
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
void Listener::prefer(std::vector<std::string> names) { state_->requests.prefer(names); }

void Listener::lose(const std::string& name) { state_->requests.lose(name); }

std::chrono::steady_clock::time_point Listener::lastUse() const {
    return state_->connected > 0 ? std::chrono::steady_clock::now() : state_->lastLeft.load();
}

void Listener::stop() {
    if (!state_->listener) return;
    state_->socketFile.reset();  // First, while no other viewer can have taken the place.
    if (!state_->accepting.joinable()) {
        // The viewer is about to say why it could not start. A program looks for that once the socket closes.
        state_->listener.release();
        return;
    }
    state_->isStopping = true;
    shutdown(state_->listener.get(), SHUT_RDWR);
    state_->accepting.join();
    for (const State::Program& program : state_->programs) program.socket->shutDown();
    state_->programs.clear();
    state_->listener = {};
}

}  // namespace cuscope::live
