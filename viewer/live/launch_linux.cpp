#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "interop/src/text.hpp"
#include "viewer/live/launch.hpp"
#include "viewer/live/web_address.hpp"

namespace cuscope::live {
namespace {

constexpr int listenerNumber = 3;
constexpr int webListenerNumber = 4;

bool isSet(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

/// With a number that the child's own will not overwrite.
Descriptor outOfTheWay(const Descriptor& socket) {
    return Descriptor(checkCall(fcntl(socket.get(), F_DUPFD_CLOEXEC, webListenerNumber + 1), "start the viewer"));
}

/// glibc has a call for this only since 2.34. It passes over a descriptor that has been closed in the meantime.
void closeFrom(int first, posix_spawn_file_actions_t& files) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", absent)) {
        if (const int number = std::stoi(entry.path().filename()); number >= first)
            posix_spawn_file_actions_addclose(&files, number);
    }
}

}  // namespace

void launchViewer(const Address& address, const char* program, std::optional<int> device) {
    const std::vector<Descriptor> listening = address.listen();
    if (listening.empty()) return;
    const Descriptor listener = outOfTheWay(listening.front());
    Descriptor webListener;
    if (!isSet("DISPLAY") && !isSet("WAYLAND_DISPLAY")) {
        webListener = outOfTheWay(listenOnTcp("127.0.0.1", 0));
        address.publish(newUrl(webListener));
    }

    // The viewer outlives the program, so it takes none of its files, its terminal or its signal settings.
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, listener.get(), listenerNumber);
    if (webListener) posix_spawn_file_actions_adddup2(&files, webListener.get(), webListenerNumber);
    closeFrom((webListener ? webListenerNumber : listenerNumber) + 1, files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, address.log().c_str(), O_WRONLY | O_TRUNC | O_NOFOLLOW, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    // The shell ends at once, so that the viewer is no child that the program might wait for.
    const std::string script = concat(
        inheritedListener, '=', listenerNumber, ' ', inheritedDevice, '=', device.value_or(0), ' ',
        webListener ? concat(inheritedWebListener, '=', webListenerNumber, R"( "$1" --serve)") : R"("$1" --listen)",
        device ? " &" : " --backend cpu &");
    const char* viewer = program != nullptr && access(program, X_OK) == 0 ? program : "cuscope";
    const std::array<const char*, 6> arguments{"sh", "-c", script.c_str(), "sh", viewer, nullptr};
    pid_t shell = 0;
    const int error =
        posix_spawn(&shell, "/bin/sh", &files, &attributes, const_cast<char* const*>(arguments.data()), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    errno = error;
    if (error != 0) failCall("start the viewer");
    TEMP_FAILURE_RETRY(waitpid(shell, nullptr, 0));
}

}  // namespace cuscope::live
