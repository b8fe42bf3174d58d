#include "viewer/live/address.hpp"

#include <fstream>

#include "viewer/base/names.hpp"
#include "viewer/live/system.hpp"
#include "viewer/live/web_address.hpp"

namespace cuscope::live {

namespace fs = std::filesystem;
using viewer::textOf;

Address::Address(const fs::path& path) : path_(path.empty() ? pathInVariable("CUSCOPE_SOCKET") : path) {
    path_ = fs::absolute(path_.empty() ? privateFolder() / "cuscope.sock" : path_);
}

void Address::withdrawUrl() const {
    if (std::error_code absent; isOwnFile(urlFile())) fs::remove(urlFile(), absent);
}

void Address::publish(const std::string& url) const {
    withdrawUrl();
    writePrivateFile(urlFile(), url + '\n');
}

std::optional<std::string> Address::url() const {
    // In a shared folder, another user could have put a file there to lead the user elsewhere.
    if (!isOwnFile(urlFile())) return std::nullopt;
    std::string line;
    std::ifstream file(urlFile());
    return std::getline(file, line) && line.starts_with("http://") ? std::optional(line) : std::nullopt;
}

std::string Address::directions(const std::string& url) const {
    if (!othersCanReadErrors()) return directionsTo(url);
    return "the viewer's address is in " + textOf(urlFile()) + " on " + hostName() +
           ", and not here, since other users may be able to read this log";
}

std::optional<Socket> Address::connect() const {
    std::optional<Socket> socket = Socket::connect(path_);
    if (socket && !socket->isOwnUser()) throw MachineError("another user listens at " + textOf(path_));
    return socket;
}

bool Address::hasSocketFile() const {
    std::error_code absent;
    return fs::is_socket(fs::symlink_status(path_, absent));
}

std::vector<Descriptor> Address::listen() const {
    const Descriptor lock = lockFile(log());
    if (connect()) return {};
    // A viewer that was killed leaves its socket behind. Any other file there is somebody's, and stays.
    if (std::error_code absent; hasSocketFile()) fs::remove(path_, absent);
    withdrawUrl();
    return Socket::listen(path_);
}

}  // namespace cuscope::live
