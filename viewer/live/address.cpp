#include "viewer/live/address.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "interop/src/text.hpp"

namespace cuscope::live {
namespace {

namespace fs = std::filesystem;

fs::path pathIn(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

fs::path privateFolder() {
    fs::path folder = pathIn("XDG_RUNTIME_DIR");
    if (!folder.empty() && access(folder.c_str(), W_OK) == 0) return folder;
    folder = concat("/tmp/cuscope-", geteuid());
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status {};
    checkCall(lstat(folder.c_str(), &status), "make " + folder.string());
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        throw MachineError(folder.string() + " is not a folder of this user's alone");
    return folder;
}

}  // namespace

Address::Address(const fs::path& path) : path_(path.empty() ? pathIn("CUSCOPE_SOCKET") : path) {
    path_ = fs::absolute(path_.empty() ? privateFolder() / "cuscope.sock" : path_);
}

void Address::publish(const std::string& url) const {
    const std::string action = "write " + urlFile().string();
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const Descriptor file(checkCall(open(urlFile().c_str(), flags, S_IRUSR | S_IWUSR), action));
    checkCall(static_cast<int>(write(file.get(), (url + '\n').data(), url.size() + 1)), action);
}

std::optional<std::string> Address::url() const {
    // In a shared folder, another user could have put a file there to lead the user elsewhere.
    struct stat status {};
    if (lstat(urlFile().c_str(), &status) == -1 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return std::nullopt;
    std::string line;
    std::ifstream file(urlFile());
    return std::getline(file, line) && line.starts_with("http://") ? std::optional(line) : std::nullopt;
}

std::optional<Socket> Address::connect() const {
    std::optional<Socket> socket = Socket::connect(path_);
    if (socket && !socket->isOwnUser()) throw MachineError("another user listens at " + path_.string());
    return socket;
}

Descriptor Address::listen() const {
    const std::string action = "listen at " + path_.string();
    const int flags = O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW;
    const Descriptor lock(checkCall(open(log().c_str(), flags, S_IRUSR | S_IWUSR), action));
    checkCall(TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX)), action);
    if (connect()) return {};
    // A viewer that was killed leaves its socket behind. Any other file there is somebody's, and stays.
    if (std::error_code absent; fs::is_socket(fs::symlink_status(path_, absent))) fs::remove(path_, absent);
    if (url()) unlink(urlFile().c_str());
    return Socket::listen(path_);
}

}  // namespace cuscope::live
