#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <streambuf>
#include <string>
#include <string_view>

namespace cuscope::io {

/// Throws the InputError for a file that ends before its format allows.
[[noreturn]] void throwTruncated();

/// Throws the InputError for a file that breaks its format's rules.
[[noreturn]] void throwDamaged(std::string_view format, std::string_view cause);

/// The integer that up to eight bytes hold.
std::uint64_t unsignedOf(std::string_view bytes, std::endian order = std::endian::little);

/// A cursor over a file, or over bytes in memory. Going past the end throws, so a parser need not check.
class Input {
public:
    static constexpr int end = std::streambuf::traits_type::eof();

    /// `buffer` is seekable, and outlives this. A header's data files are looked for beside `path`.
    explicit Input(std::streambuf& buffer, std::filesystem::path path = {});
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::int64_t size() const { return size_; }
    std::int64_t position() const { return position_; }
    std::int64_t remaining() const { return size_ - position_; }

    void seek(std::int64_t position);
    void skip(std::int64_t count);

    void read(void* destination, std::int64_t count);
    std::string text(std::int64_t count);

    /// Reads up to `count` bytes and returns how many. It never throws, so a C library may call it.
    std::int64_t readSome(void* destination, std::int64_t count) noexcept;

    /// The next byte, or `end`. The cursor stays.
    int peek() { return position_ < size_ ? buffer_.sgetc() : end; }

    std::uint8_t byte() {
        if (peek() == end) throwTruncated();
        ++position_;
        return static_cast<std::uint8_t>(buffer_.sbumpc());
    }

    /// An unsigned integer of up to four bytes, least or most significant first.
    std::uint32_t little(int bytes);
    std::uint32_t big(int bytes);

private:
    std::streambuf& buffer_;
    std::filesystem::path path_;
    std::int64_t size_;
    std::int64_t position_ = 0;
};

/// Opens a regular file, or throws an InputError that says why not.
std::filebuf openFile(const std::filesystem::path& path);

/// The last part of a path, in UTF-8.
std::string fileName(const std::filesystem::path& path);

/// With its dot, and in lower case.
std::string extensionOf(const std::filesystem::path& path);

/// Runs `work` on a file that the user did not name, so an InputError gets `role` and the file's name put before it.
void withFile(std::string_view role, const std::filesystem::path& path, const std::function<void(Input&)>& work);

}  // namespace cuscope::io
