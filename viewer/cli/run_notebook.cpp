// All the views of one notebook, in one process, so that they share one CUDA context. Its kernel starts it, and
// passes messages between it and the widgets: `python/cuscope/_relay.py` is the other end.
//
// Each line of standard input is a view's number, a space, and "open SOCKET", "close" or a page's message. Standard
// output has frames, each after the view's number and its own length, in 32 bits each.
#include <cstdio>
#include <iostream>
#include <thread>

#include "viewer/cli/app.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/live/protocol.hpp"
#include "viewer/web/browser_screen.hpp"

namespace cuscope::viewer {
namespace {

void writeFrame(std::uint32_t view, const std::string& frame) {
    const std::string bytes = live::bytesOf(std::array{view, static_cast<std::uint32_t>(frame.size())}) + frame;
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);  // One call, so that other threads' frames stay out of it.
    std::fflush(stdout);
}

void writeError(std::uint32_t view, const std::exception& error) {
    writeFrame(view, web::bytesOf({.error = Failure::of(error).message}));
}

/// A session with a socket for live frames, one page, and a thread.
class NotebookView {
public:
    NotebookView(std::uint32_t number, const std::filesystem::path& socket, const std::shared_future<Backend>& backend)
        : listener_(socket),
          page_(screen_.connect([number](const std::string& frame) { writeFrame(number, frame); })),
          thread_([this, number, backend] { run(number, backend); }) {
        writeFrame(number, web::bytesOf({}));  // The kernel waits to hear that the socket listens.
    }
    NotebookView(const NotebookView&) = delete;
    NotebookView& operator=(const NotebookView&) = delete;
    ~NotebookView() {
        screen_.close();
        thread_.join();
    }

    void receive(std::string_view message) { screen_.receive(page_, web::parseMessage(message)); }

private:
    void run(std::uint32_t number, const std::shared_future<Backend>& backend) try {
        const Options options;
        Startup startup(options);
        runLoop(screen_, startup.begin(backend.get()), &listener_, options, false);
    } catch (const std::exception& error) {
        writeError(number, error);
    }

    live::Listener listener_;
    web::BrowserScreen screen_;
    web::BrowserScreen::PageId page_;
    std::thread thread_;
};

}  // namespace

ExitStatus runNotebook() {
    const std::shared_future<Backend> backend =
        std::async(std::launch::deferred, [] { return findBackendBeside(programDevice(), std::nullopt); });
    std::map<std::uint32_t, NotebookView> views;
    std::uint32_t number = 0;
    for (std::string line; std::cin >> number >> std::ws && std::getline(std::cin, line);) {
        try {
            if (line.starts_with("open ")) {
                views.try_emplace(number, number, line.substr(line.find(' ') + 1), backend);
            } else if (line == "close") {
                views.erase(number);
            } else if (const auto view = views.find(number); view != views.end()) {
                view->second.receive(line);
            }
        } catch (const std::exception& error) {
            writeError(number, error);
        }
    }
    return success;
}

}  // namespace cuscope::viewer
