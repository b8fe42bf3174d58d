#include "viewer/sources/recording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "viewer/base/names.hpp"
#include "viewer/base/ranks.hpp"
#include "viewer/live/recording_format.hpp"

namespace cuscope::viewer {
namespace {

namespace fs = std::filesystem;
using live::Json;

constexpr std::int64_t longestHeader = 16 << 20;
constexpr std::int64_t longestLine = 1 << 16;

std::set<fs::path> indicesIn(const fs::path& folder) {
    std::set<fs::path> found;
    std::error_code error;
    for (fs::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
        const std::string name = textOf(file->path().filename());
        std::error_code vanished;
        if (name.ends_with(live::indexSuffix) && !name.starts_with('.') && file->is_regular_file(vanished))
            found.insert(*file);
    }
    return found;
}

/// One safetensors file of a recording.
class Bundle {
public:
    Bundle(const fs::path& path, std::int64_t sizeLimit) : sizeLimit_(sizeLimit) {
        if (std::error_code missing; fs::is_regular_file(path, missing)) file_.open(path, std::ios::binary);
        if (!file_.is_open()) throw InputError("it is missing, or cannot be read");
        size_ = static_cast<std::int64_t>(fs::file_size(path));
        std::int64_t length = 0;
        read(0, sizeof length, &length);
        if (length < 0 || length > longestHeader) throw InputError("it is damaged");
        std::string text(length, '\0');
        read(sizeof length, length, text.data());
        header_ = Json::parse(text);
        start_ = std::int64_t{sizeof length} + length;
    }

    Part frame(const std::string& key) {
        const Json description = Json::parse(header_.at("__metadata__").at(key).get<std::string>());
        live::Frame frame{.name = "recorded", .part = part(key, description)};
        for (const auto& [name, member] : attachments) {
            if (const std::string role(name); description.contains(role))
                frame.part.*member = std::make_shared<Part>(part(description[role].at("key"), description[role]));
        }
        live::validate(frame);
        return frame.part;
    }

private:
    Part part(const std::string& key, const Json& description) {
        const auto [from, to] = header_.at(key).at("data_offsets").get<std::array<std::int64_t, 2>>();
        if (from < 0 || to < from || to > size_) throw InputError("it is cut short");
        if (to - from > sizeLimit_) throw InputError("a frame is larger than --size-limit");
        const std::shared_ptr<void> data = cpuEngine().allocate(std::max<std::int64_t>(to - from, 1));
        read(start_ + from, to - from, data.get());
        return live::partOf(description, {data, to - from});
    }

    void read(std::int64_t offset, std::int64_t bytes, void* to) {
        if (!file_.seekg(offset).read(static_cast<char*>(to), bytes)) throw InputError("it is cut short");
    }

    std::ifstream file_;
    std::int64_t sizeLimit_;
    std::int64_t size_ = 0;
    std::int64_t start_ = 0;
    Json header_;
};

Part readFrame(const fs::path& path, const std::string& key, std::int64_t sizeLimit) {
    try {
        return Bundle(path, sizeLimit).frame(key);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", textOf(path.filename()), error.what()));
    } catch (const Json::exception&) {
        throw InputError(textOf(path.filename()) + ": it is damaged");
    }
}

/// Empty if this is the first line of an index that can be read.
std::string whyRefused(std::string_view firstLine) {
    const Json head = Json::parse(firstLine, nullptr, /*allow_exceptions=*/false);
    const auto format = head.find("format");
    const auto version = head.find("version");
    if (format == head.end() || *format != live::recordingFormat || version == head.end() || !version->is_number())
        return "is not the index of a recording";
    if (*version == live::recordingVersion) return {};
    return fmt::format("is of version {}, which needs a newer cuscope", version->dump());
}

}  // namespace

bool isRecording(const fs::path& folder) { return !indicesIn(folder).empty(); }

/// One call of `follow`.
struct Recording::Reading {
    History& history;
    const std::string& trackPrefix;
    std::vector<std::string> names{};
    std::set<std::string> named{};
    std::shared_ptr<const fs::path> lastFile{};  ///< Many frames share it.
    std::string lastFileName{};
};

void Recording::readLine(std::string_view text, IndexFile& index, Reading& reading) {
    const Json line = Json::parse(text);
    if (line.contains("stopped"))
        troubles_.insert("the recording stopped early: " + line["stopped"].get<std::string>());
    if (line.value("lost", false)) ++lost_;
    if (!line.contains("file")) return;

    Stamp stamp{line.at("step"), line.value("time", 0.0), line.value("rank", 0)};
    stamp.call = line.value("call", stamp.step);
    const auto& fileName = line["file"].get_ref<const std::string&>();
    if (std::min(stamp.step, stamp.call) < 0 || std::max(stamp.step, stamp.call) > highestStep ||
        fileName.find_first_of("/\\:") != std::string::npos) {
        ++damaged_;
        return;
    }
    if (!reading.lastFile || fileName != reading.lastFileName) {
        reading.lastFile = std::make_shared<fs::path>(folder_ / pathFrom(fileName));
        reading.lastFileName = fileName;
    }
    const std::string given = nameOfRank(line.at("name").get<std::string>(), stamp.rank);
    auto& [name, lastStep] =
        index.sources.try_emplace({line.value("program", std::int64_t{0}), given}, "", -1).first->second;
    if (name.empty()) name = ++namesakes_[given] == 1 ? given : fmt::format("{} ({})", given, namesakes_[given]);
    if (std::exchange(lastStep, stamp.step) >= stamp.step) ++repeats_;
    const auto read = [file = reading.lastFile, key = line.at("key").get<std::string>(), limit = sizeLimit_] {
        return readFrame(*file, key, limit);
    };
    reading.history.add(reading.trackPrefix + name, stamp, live::figuresIn(line), KeptFrame{stamp, 0, read});
    if (reading.named.insert(name).second) reading.names.push_back(name);
}

void Recording::readIndex(const fs::path& path, IndexFile& index, Reading& reading) {
    std::ifstream file(path, std::ios::binary);
    file.seekg(index.bytesRead);
    std::vector<char> line(longestLine);
    std::string why;
    // A last line with no end is still being written, or was when its program died.
    while (why.empty() && file.getline(line.data(), longestLine) && !file.eof()) {
        const std::string_view text(line.data(), file.gcount() - 1);
        const bool isFirst = std::exchange(index.bytesRead, index.bytesRead + file.gcount()) == 0;
        if (isFirst) why = whyRefused(text);
        if (isFirst || text.empty() || text == "\r") continue;
        try {
            readLine(text, index, reading);
        } catch (const Json::exception&) {
            ++damaged_;
        } catch (const InputError&) {
            ++damaged_;
        }
    }
    if (file.fail() && !file.eof()) why = "cannot be read to its end";
    index.isRefused = !why.empty();
    if (index.isRefused) troubles_.insert(textOf(path.filename()) + ' ' + why);
}

std::vector<std::string> Recording::follow(History& history, const std::string& trackPrefix) {
    // An index may come within the same tick of the folder's clock as the last listing, so each change is read twice.
    std::error_code missing;
    if (const auto now = fs::last_write_time(folder_, missing); std::exchange(listed_, now) != now) listingsDue_ = 2;
    if (listingsDue_ > 0) {
        --listingsDue_;
        for (const fs::path& path : indicesIn(folder_)) indices_.try_emplace(path);
    }

    Reading reading{history, trackPrefix};
    for (auto& [path, index] : indices_) {
        const bool hasGrown = std::cmp_greater(fs::file_size(path, missing), index.bytesRead) && !missing;
        if (hasGrown && !index.isRefused) readIndex(path, index, reading);
    }

    std::vector<std::string> notes(troubles_.begin(), troubles_.end());
    if (lost_ > 0) notes.push_back(fmt::format("the recording lost {} frames", lost_));
    if (repeats_ > 0)
        notes.push_back(
            fmt::format("a step is repeated by {} of the calls, and one frame of each step is shown", repeats_));
    if (damaged_ > 0) notes.push_back(fmt::format("{} lines of the recording's index are damaged", damaged_));
    note_ = fmt::format("{}", fmt::join(notes, "; "));
    return reading.names;
}

}  // namespace cuscope::viewer
