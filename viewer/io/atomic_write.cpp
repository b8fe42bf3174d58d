#include "viewer/io/atomic_write.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <random>
#include <string>
#include <system_error>

#include "interop/src/transient_file.hpp"
#include "viewer/base/names.hpp"

namespace cuscope::io {
namespace {

namespace fs = std::filesystem;

/// File streams keep no cause of their own.
[[noreturn]] void throwErrno() { throw std::system_error(errno != 0 ? errno : EIO, std::generic_category()); }

std::ofstream open(const fs::path& path, std::ios::openmode mode = {}) {
    std::ofstream file(path, std::ios::binary | mode);
    if (!file) throwErrno();
    return file;
}

void fill(std::ofstream file, const std::function<void(std::ostream&)>& write) {
    errno = 0;
    write(file);
    if (!file) throwErrno();
    file.close();
    if (!file) throwErrno();
}

/// In the target's folder, since a rename is atomic only within a file system.
fs::path temporaryFor(const fs::path& target) {
    std::random_device random;
    return target.parent_path() / fmt::format(".cuscope-{:08x}{:08x}.tmp", random(), random());
}

void replace(fs::path target, const std::function<void(std::ostream&)>& write) {
    const fs::file_status existing = fs::status(target);  // Throws on a loop of links.
    if (fs::exists(existing) && !fs::is_regular_file(existing)) return fill(open(target), write);

    // Unlike `canonical`, this also follows a link to a file that is yet to be made.
    while (fs::is_symlink(target)) target = target.parent_path() / fs::read_symlink(target);

    // A rename would replace even a read-only file.
    if (fs::exists(existing)) open(target, std::ios::app);

    const TransientFile temporary(temporaryFor(target));
    std::ofstream file = open(temporary.path());
    std::error_code unsupported;  // FAT and some network shares have no permissions to keep.
    if (fs::exists(existing)) fs::permissions(temporary.path(), existing.permissions(), unsupported);
    fill(std::move(file), write);
    fs::rename(temporary.path(), target);
}

bool blamesPath(std::error_code code) {
    using enum std::errc;
    for (const std::errc cause :
         {no_such_file_or_directory, not_a_directory, is_a_directory, permission_denied, operation_not_permitted,
          read_only_file_system, filename_too_long, too_many_symbolic_link_levels, invalid_argument}) {
        if (code == cause) return true;
    }
    return false;
}

}  // namespace

void writeAtomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    try {
        replace(path, write);
    } catch (const std::system_error& error) {
        const std::string message =
            fmt::format("{}: cannot be written: {}", viewer::textOf(path), error.code().message());
        if (blamesPath(error.code())) throw InputError(message);
        throw MachineError(message);
    }
}

}  // namespace cuscope::io
