#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <system_error>
#include <utility>

#include "viewer/io/formats/dicom_header.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::io {
namespace {

namespace fs = std::filesystem;
using dicom::Tag;

/// What decides a file's series.
struct Member {
    std::string uid;
    double number = 0;
    std::string name;
    dicom::PixelFormat format;
    std::optional<dicom::Frame> slice;  ///< Nothing if the file stands alone: it has several frames, or is damaged.
};

/// A scanner may put a localizer, or a screenshot, in the series of the slices.
bool belongTogether(const Member& a, const Member& b) {
    return a.slice && b.slice && a.uid == b.uid && areAlike(a.format, b.format) && areParallel(*a.slice, *b.slice);
}

bool isNamedAsOtherData(const fs::path& path) {
    constexpr std::array<std::string_view, 10> others{".bin", ".csv", ".gz",  ".json", ".pcd",
                                                      ".ply", ".raw", ".txt", ".xml",  ".xyz"};
    return hasKnownExtension(path) || std::ranges::count(others, lowerCase(fileName(path.extension()))) > 0;
}

std::set<fs::path> candidatesIn(const fs::path& folder) {
    std::set<fs::path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (!isNamedAsOtherData(entry->path())) paths.insert(entry->path());
    }
    return paths;
}

/// Nothing for a report, a plan or an index.
std::optional<Member> describe(Input& input) {
    const ReadOptions options;
    dicom::File file(input, options);
    const dicom::Attributes& attributes = file.attributes();
    if (!file.pixels() && !attributes.word(Tag::rows)) return std::nullopt;

    Member member{
        .uid = std::string(attributes.text(Tag::seriesUid)),
        .number = attributes.number(Tag::seriesNumber).value_or(0),
        .name = fmt::format("{} {}", attributes.text(Tag::seriesNumber), attributes.text(Tag::seriesDescription)),
        .format = dicom::PixelFormat::of(file)};
    if (const std::vector<dicom::Frame> frames = framesOf(file, member.format); frames.size() == 1)
        member.slice = frames.front();
    return member;
}

/// Nothing for a file that is no DICOM image.
std::optional<Member> memberAt(const fs::path& path) {
    constexpr std::int64_t headBytes = 132;
    const std::optional<Member> damaged = Member{.name = fileName(path)};
    bool isDicom = lowerCase(fileName(path.extension())) == ".dcm" && !fileName(path).starts_with('.');
    try {
        std::filebuf file = openFile(path);
        Input input(file);
        if (!startsAsDicom(input.text(std::min(input.size(), headBytes)))) return isDicom ? damaged : std::nullopt;
        isDicom = true;
        input.seek(0);
        return describe(input);
    } catch (const std::runtime_error&) {
        return isDicom ? damaged : std::nullopt;
    }
}

/// Descriptions come in many character sets.
std::string printable(std::string_view text) {
    std::string shown;
    for (const char c : trimmed(text)) shown += c >= ' ' && c <= '~' ? c : '?';
    return shown.empty() ? "series" : shown;
}

}  // namespace

std::vector<Series> findSeries(const fs::path& folder) {
    struct Group {
        Member first;
        std::vector<fs::path> files;
    };
    std::multimap<double, Group> byNumber;
    for (const fs::path& path : candidatesIn(folder)) {
        const std::optional<Member> member = memberAt(path);
        if (!member) continue;
        const auto [begin, end] = byNumber.equal_range(member->number);
        auto group =
            std::find_if(begin, end, [&](const auto& entry) { return belongTogether(entry.second.first, *member); });
        if (group == end) group = byNumber.emplace(member->number, Group{*member});
        group->second.files.push_back(path);
    }

    std::vector<Series> all;
    std::map<std::string, int> uses;
    for (auto& [number, group] : byNumber) {
        const std::string name = printable(group.first.name);
        const int use = ++uses[name];
        all.push_back({use == 1 ? name : fmt::format("{} ({})", name, use), std::move(group.files)});
    }
    return all;
}

}  // namespace cuscope::io
