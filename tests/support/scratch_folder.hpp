#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

namespace cuscope::test {

/// A path that is also a program's argument, in UTF-8, where the native string is a wide one.
struct FilePath : std::filesystem::path {
    operator std::string() const {  // NOLINT(bugprone-derived-method-shadowing-base-method)
        const std::u8string utf8 = u8string();
        return {utf8.begin(), utf8.end()};
    }
};

/// An empty folder that is deleted with all it holds.
class ScratchFolder {
public:
    ScratchFolder()
        : path_(std::filesystem::temp_directory_path() / ("cuscope-test-" + std::to_string(std::random_device{}()))) {
        std::filesystem::create_directory(path_);
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    FilePath path() const { return {path_}; }
    FilePath operator/(const std::filesystem::path& name) const { return {path_ / name}; }

    FilePath write(const std::filesystem::path& name, std::string_view bytes) const {
        std::ofstream(path_ / name, std::ios::binary) << bytes;
        return *this / name;
    }

private:
    std::filesystem::path path_;
};

inline std::string contentsOf(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::ostringstream contents;
    contents << file.rdbuf();
    return std::move(contents).str();
}

}  // namespace cuscope::test
