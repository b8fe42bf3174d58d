#pragma once

#include <filesystem>
#include <list>
#include <mutex>

namespace cuscope {

/// Owns a name in the file system: whatever has that name is removed when this ends, or the program is interrupted.
class TransientFile {
public:
    explicit TransientFile(const std::filesystem::path& path) {
        const std::lock_guard lock(all().mutex);
        path_ = all().paths.insert(all().paths.end(), path);
    }
    TransientFile(const TransientFile&) = delete;
    TransientFile& operator=(const TransientFile&) = delete;
    ~TransientFile() {
        const std::lock_guard lock(all().mutex);
        remove(*path_);
        all().paths.erase(path_);
    }

    const std::filesystem::path& path() const { return *path_; }

    /// For a program that is about to end. Until it does, any thread that begins or ends one of these waits.
    static void removeAll() {
        all().mutex.lock();
        for (const std::filesystem::path& path : all().paths) remove(path);
    }

private:
    struct All {
        std::mutex mutex;
        std::list<std::filesystem::path> paths;
    };

    /// Never destroyed, since an interruption may come while the program exits.
    static All& all() {
        static All& instance = *new All;
        return instance;
    }

    static void remove(const std::filesystem::path& path) {
        std::error_code absent;
        std::filesystem::remove(path, absent);
    }

    std::list<std::filesystem::path>::iterator path_;
};

}  // namespace cuscope
