#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cuscope/error.hpp>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "interop/src/text.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {

namespace fs = std::filesystem;

Descriptor::~Descriptor() {
    if (*this) close(number_);
}

void failCall(std::string_view action) {
    const std::string why = std::generic_category().message(errno);
    throw MachineError(concat("cannot ", action, ": ", why));
}

fs::path pathInVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

fs::path privateFolder() {
    fs::path folder = pathInVariable("XDG_RUNTIME_DIR");
    if (!folder.empty() && access(folder.c_str(), W_OK) == 0) return folder;
    folder = concat("/tmp/cuscope-", geteuid());
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status {};
    checkCall(lstat(folder.c_str(), &status), "make " + folder.string());
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        throw MachineError(folder.string() + " is not a folder of this user's alone");
    return folder;
}

void writePrivateFile(const fs::path& path, std::string_view text) {
    const std::string action = "write " + path.string();
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const Descriptor file(checkCall(open(path.c_str(), flags, S_IRUSR | S_IWUSR), action));
    checkCall(write(file.get(), text.data(), text.size()), action);
}

bool isOwnFile(const fs::path& path) {
    struct stat status {};
    return lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid();
}

Descriptor lockFile(const fs::path& path) {
    const std::string action = "lock " + path.string();
    const int flags = O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW;
    Descriptor file(checkCall(open(path.c_str(), flags, S_IRUSR | S_IWUSR), action));
    checkCall(TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX)), action);
    return file;
}

void keepFromChildren(const Descriptor& descriptor) { fcntl(descriptor.get(), F_SETFD, FD_CLOEXEC); }

bool othersCanReadErrors() {
    struct stat status {};
    if (fstat(STDERR_FILENO, &status) == -1) return false;
    // Slurm passes a step's output through a pipe to the job's log.
    if (!S_ISREG(status.st_mode)) return std::getenv("SLURM_JOB_ID") != nullptr && isatty(STDERR_FILENO) == 0;
    if ((status.st_mode & (S_IRGRP | S_IROTH)) == 0) return false;
    std::error_code unknown;
    fs::path folder = fs::read_symlink("/proc/self/fd/2", unknown);
    while ((folder = folder.parent_path()).has_relative_path()) {
        if (stat(folder.c_str(), &status) == 0 && (status.st_mode & (S_IXGRP | S_IXOTH)) == 0) return false;
    }
    return true;
}

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::thread deafThread(std::function<void()> work) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const std::shared_ptr<void> restore(nullptr, [&](void*) { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
    return std::thread(std::move(work));
}

bool haveThreadsBeenKilled() { return false; }

void callAfterFork(void (*function)()) { pthread_atfork(nullptr, nullptr, function); }

}  // namespace cuscope::live
