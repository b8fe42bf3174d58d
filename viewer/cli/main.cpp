#include <pthread.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "interop/src/transient_file.hpp"
#include "viewer/cli/app.hpp"

namespace {

/// Ctrl+C and its like still end the program at once, and by that signal, but leave no file half made.
/// Call it before any other thread starts, since threads inherit which signals they block.
void tidyWhenInterrupted() {
    sigset_t fatal;
    sigemptyset(&fatal);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        if (struct sigaction inherited{};
            sigaction(number, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
            sigaddset(&fatal, number);
    }
    pthread_sigmask(SIG_BLOCK, &fatal, nullptr);
    std::thread([fatal] {
        int number = 0;
        sigwait(&fatal, &number);
        cuscope::TransientFile::removeAll();
        pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
        std::raise(number);
        std::_Exit(128 + number);  // The first process of a container is deaf to its own signals.
    }).detach();
}

}  // namespace

int main(int argc, char** argv) {
    tidyWhenInterrupted();
    std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit on file sizes then fails, as one to a full disk does.
    return cuscope::viewer::run({argv + 1, argv + argc});
}
