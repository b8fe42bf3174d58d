#include "viewer/io/payload.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

#include "interop/src/element.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

using Notation = Payload::Notation;

constexpr std::int64_t mostFiles = 1 << 16;

/// Nothing unless the field is a name with one `%d`, `%3d` or `%03d` in it, then the first and last numbers and the
/// step.
std::optional<std::vector<std::string>> numberedNames(std::string_view field) {
    const std::size_t percent = field.find('%');
    const std::size_t letter = field.find_first_not_of("0123456789", percent + 1);
    if (percent == std::string_view::npos || letter == std::string_view::npos) return std::nullopt;
    const std::string_view rest = field.substr(letter);
    const std::vector<std::string_view> words = split(rest);
    if (words.size() < 3 || (rest.front() != 'd' && rest.front() != 'i')) return std::nullopt;
    const auto first = parseNumber<std::int32_t>(words[1]);
    const auto last = parseNumber<std::int32_t>(words[2]);
    const auto step = words.size() > 3 ? parseNumber<std::int32_t>(words[3]) : 1;
    if (!first || !last || !step) return std::nullopt;

    const std::int64_t count = *step == 0 ? 0 : (std::int64_t{*last} - *first) / *step + 1;
    if (count < 1 || count > mostFiles || field.size() > 1024) {
        throw InputError(fmt::format("its data files {} are not a run of 1 to {}", quote(field), mostFiles));
    }
    const std::string_view flags = field.substr(percent + 1, letter - percent - 1);
    const int width = parseNumber<std::uint8_t>(flags).value_or(1);
    std::vector<std::string> names;
    for (std::int64_t i = 0; i < count; ++i) {
        names.push_back(fmt::format(fmt::runtime(flags.starts_with('0') ? "{0}{1:0{2}}{3}" : "{0}{1:{2}}{3}"),
                                    field.substr(0, percent), *first + i * *step, width, words[0].substr(1)));
    }
    return names;
}

std::filesystem::path pathBeside(const Input& header, std::string_view name) {
    std::u8string portable(name.begin(), name.end());
    std::ranges::replace(portable, u8'\\', u8'/');
    try {
        return header.path().parent_path() / portable;
    } catch (const std::system_error&) {  // Where paths are UTF-16.
        throw InputError(fmt::format("the name of its data file, {}, is not UTF-8", quote(name)));
    }
}

bool isSeparator(int c) { return c == ' ' || c == ',' || (c >= '\t' && c <= '\r'); }

void skipSeparators(Input& input) {
    while (isSeparator(input.peek())) input.byte();
}

std::string nextWord(Input& input) {
    constexpr std::size_t longest = 400;  // A double, written out in full.
    skipSeparators(input);
    std::string word(1, static_cast<char>(input.byte()));
    while (!isSeparator(input.peek()) && input.peek() != Input::end && word.size() < longest) {
        word += static_cast<char>(input.byte());
    }
    return word;
}

/// An integer may be written as 3.0 or 1e3.
template <class T>
std::optional<T> parseSample(std::string_view word) {
    if (const auto exact = parseNumber<T>(word)) return exact;
    const auto real = parseNumber<double>(word);
    if (!real) return std::nullopt;
    if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        const bool fits = *real >= static_cast<double>(Limits::min()) && *real < std::ldexp(1.0, Limits::digits);
        if (!fits || *real != std::trunc(*real)) return std::nullopt;
    }
    return static_cast<T>(*real);
}

void readDecimal(Input& input, Type type, std::byte* samples, std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) {
        const std::string word = nextWord(input);
        const bool stored = dispatch(type, [&]<class T>(T) {
            if constexpr (std::is_arithmetic_v<T>) {
                const std::optional<T> sample = parseSample<T>(word);
                reinterpret_cast<T*>(samples)[i] = sample.value_or(0);
                return sample.has_value();
            } else {
                return false;
            }
        });
        if (!stored) throw InputError(fmt::format("sample {} is {}, which is no {}", i, quote(word), nameOf(type)));
    }
}

void readHexadecimal(Input& input, std::byte* samples, std::int64_t bytes) {
    for (std::int64_t i = 0; i < 2 * bytes; ++i) {
        skipSeparators(input);
        const char letter = static_cast<char>(input.byte());
        std::uint8_t digit = 0;
        if (std::from_chars(&letter, &letter + 1, digit, 16).ec != std::errc{}) {
            throw InputError(fmt::format("its samples hold {}, which is no hexadecimal digit", quote({&letter, 1})));
        }
        samples[i / 2] = samples[i / 2] << 4 | std::byte{digit};
    }
}

/// One file's part of the samples.
struct Share {
    const Payload& payload;
    std::int64_t count;
    const ReadOptions& options;

    std::int64_t bytes() const { return product({count, sizeOf(payload.type)}); }

    /// Passes what is stored before the samples, and refuses an input that cannot hold them.
    void approach(Input& input) const {
        for (std::int64_t lines = 0; lines < payload.skippedLines;) lines += input.byte() == '\n' ? 1 : 0;
        input.skip(payload.skippedBytes != Payload::atEnd ? payload.skippedBytes
                                                          : std::max<std::int64_t>(input.remaining() - bytes(), 0));
        const std::int64_t least =
            payload.notation == Notation::decimal ? count : leastPacked(bytes(), payload.compression);
        checkClaim({payload.type, {count}}, least, input, options);
    }

    std::int64_t unpackedBytesBefore(Input& input) const {
        if (payload.skippedUnpackedBytes != Payload::atEnd) return payload.skippedUnpackedBytes;
        const std::int64_t start = input.position();
        const std::int64_t most = bytes() + mostSurplus;
        const std::int64_t all = Unpacker(input, payload.compression, options).skipSome(most + 1);
        if (all > most) throwDamaged("compressed", expandsTooFar);
        input.seek(start);
        return std::max<std::int64_t>(all - bytes(), 0);
    }

    void read(Input& input, std::byte* samples) const {
        if (payload.notation == Notation::decimal) return readDecimal(input, payload.type, samples, count);
        if (payload.notation == Notation::hexadecimal) {
            readHexadecimal(input, samples, bytes());
        } else {
            const std::int64_t before = unpackedBytesBefore(input);
            Unpacker unpacker(input, payload.compression, options);
            unpacker.skip(before);
            unpacker.read(samples, bytes());
            unpacker.finish();
        }
        toNativeOrder(samples, bytes(), payload.type, payload.order);
    }
};

}  // namespace

std::vector<std::string> dataFileNames(std::string_view field, Input& header) {
    if (field != "LIST" && !field.starts_with("LIST "))
        return numberedNames(field).value_or(std::vector{std::string(field)});
    std::vector<std::string> names;
    for (HeaderText text(header, "header"); header.remaining() > 0;) {
        const std::string line = text.looseLine();
        if (!trimmed(line).empty() && !line.starts_with('#')) names.emplace_back(trimmed(line));
        if (std::ssize(names) > mostFiles) throw InputError(fmt::format("it lists over {} data files", mostFiles));
    }
    if (names.empty()) throwTruncated();
    return names;
}

std::vector<std::filesystem::path> pathsBeside(const Input& header, const std::vector<std::string>& names) {
    std::vector<std::filesystem::path> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(pathBeside(header, name));
    return paths;
}

std::shared_ptr<std::byte> readPayload(const Payload& payload, Input& header, const ReadOptions& options) {
    const std::int64_t bytes = product({payload.count, sizeOf(payload.type)});
    checkSizeLimit(bytes, options);
    const std::int64_t shares = std::max<std::int64_t>(std::ssize(payload.files), 1);
    if (payload.count % shares != 0) {
        throw InputError(fmt::format("its {} samples do not divide among its {} data files", payload.count, shares));
    }
    const Share share{payload, payload.count / shares, options};

    if (payload.files.empty()) share.approach(header);
    for (const std::string& name : payload.files) {
        withFile("data file", pathBeside(header, name), [&](Input& input) { share.approach(input); });
    }
    std::shared_ptr<std::byte> samples = allocate(bytes);
    if (payload.files.empty()) share.read(header, samples.get());
    for (std::int64_t i = 0; i < std::ssize(payload.files); ++i) {
        withFile("data file", pathBeside(header, payload.files[i]), [&](Input& input) {
            share.approach(input);
            share.read(input, samples.get() + i * share.bytes());
        });
    }
    return samples;
}

}  // namespace cuscope::io
