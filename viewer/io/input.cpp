#include "viewer/io/input.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <ios>
#include <system_error>
#include <utility>

#include "viewer/base/names.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io {

void throwTruncated() { throw InputError("the file is truncated"); }

void throwDamaged(std::string_view format, std::string_view cause) {
    // A library's message may span lines, or repeat bytes of the file.
    std::string line(cause);
    std::ranges::replace_if(
        line, [](char c) { return c < ' ' || c > '~'; }, ' ');
    throw InputError(fmt::format("the {} file is damaged: {}", format, line));
}

std::uint64_t unsignedOf(std::string_view bytes, std::endian order) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i)
        value = value << 8 | static_cast<std::uint8_t>(bytes[order == std::endian::big ? i : bytes.size() - 1 - i]);
    return value;
}

Input::Input(std::streambuf& buffer, std::filesystem::path path)
    : buffer_(buffer), path_(std::move(path)), size_(buffer.pubseekoff(0, std::ios::end, std::ios::in)) {
    if (size_ < 0 || buffer_.pubseekpos(0, std::ios::in) != 0) throw InputError("the file has no definite size");
}

void Input::seek(std::int64_t position) {
    if (position == position_) return;
    if (position < 0 || position > size_ || buffer_.pubseekpos(position, std::ios::in) != position) throwTruncated();
    position_ = position;
}

void Input::skip(std::int64_t count) {
    if (count > remaining()) throwTruncated();
    // A seek drops the stream's buffer, which costs more than reading a little.
    std::array<char, 1024> discarded;
    if (count <= std::ssize(discarded)) {
        read(discarded.data(), count);
    } else {
        seek(position_ + count);
    }
}

void Input::read(void* destination, std::int64_t count) {
    if (readSome(destination, count) != count) throwTruncated();
}

std::string Input::text(std::int64_t count) {
    if (count < 0 || count > remaining()) throwTruncated();
    std::string bytes(count, '\0');
    read(bytes.data(), count);
    return bytes;
}

std::int64_t Input::readSome(void* destination, std::int64_t count) noexcept {
    try {
        const auto got =
            buffer_.sgetn(static_cast<char*>(destination), std::clamp<std::int64_t>(count, 0, remaining()));
        position_ += got;
        return got;
    } catch (const std::exception&) {
        return 0;
    }
}

std::uint32_t Input::little(int bytes) {
    std::uint32_t value = 0;
    for (int i = 0; i < bytes; ++i) value |= std::uint32_t{byte()} << (8 * i);
    return value;
}

std::uint32_t Input::big(int bytes) {
    std::uint32_t value = 0;
    for (int i = 0; i < bytes; ++i) value = value << 8 | byte();
    return value;
}

std::filebuf openFile(const std::filesystem::path& path) {
    using std::filesystem::file_type;
    std::error_code error;
    const file_type type = std::filesystem::status(path, error).type();
    if (type == file_type::not_found) throw InputError("no such file");
    if (type == file_type::directory) throw InputError("it is a folder, not a file");
    // Opening a pipe would wait for a writer.
    if (!error && type != file_type::regular) throw InputError("it is not a regular file");

    std::filebuf file;
    if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
        throw InputError("the file cannot be opened: " + std::generic_category().message(errno));
    }
    return file;
}

std::string fileName(const std::filesystem::path& path) { return viewer::textOf(path.filename()); }

std::string extensionOf(const std::filesystem::path& path) { return lowerCase(viewer::textOf(path.extension())); }

void withFile(std::string_view role, const std::filesystem::path& path, const std::function<void(Input&)>& work) {
    try {
        std::filebuf file = openFile(path);
        Input input(file, path);
        work(input);
    } catch (const InputError& error) {
        std::string name = fileName(path);
        std::erase_if(name, [](unsigned char c) { return c < ' '; });
        throw InputError(fmt::format("its {} '{}': {}", role, name, error.what()));
    }
}

}  // namespace cuscope::io
