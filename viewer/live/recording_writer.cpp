#include "viewer/live/recording_writer.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <iomanip>
#include <map>
#include <random>

#include "interop/src/text.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "viewer/base/names.hpp"
#include "viewer/live/protocol.hpp"
#include "viewer/live/recording_format.hpp"

namespace cuscope::live {
namespace {

namespace fs = std::filesystem;

std::string textOf(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// Later writers' names sort after earlier ones', and no two are the same.
std::string newStem() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return concat(std::chrono::duration_cast<std::chrono::microseconds>(now).count(), '-', std::hex,
                  std::random_device()());
}

[[noreturn]] void failWriting(const fs::path& path, std::error_code why = {errno, std::generic_category()}) {
    throw MachineError(concat("cannot write ", viewer::textOf(path), ": ", why.message()));
}

Json lineOf(const Frame& frame) {
    const Stamp& stamp = frame.stamp;
    Json line{{"name", frame.sourceName()}, {"step", stamp.step}, {"time", stamp.time}};
    if (stamp.call != stamp.step) line["call"] = stamp.call;
    if (stamp.program != 0) line["program"] = stamp.program;
    if (stamp.rank != 0) line["rank"] = stamp.rank;
    return line;
}

/// In C order. A broadcast may be far larger than its memory, so it is packed a piece at a time.
void writeElements(const Tensor& tensor, std::ostream& out) {
    const std::int64_t bytes = packedBytes(tensor);
    if (isInCOrder(tensor)) {
        out.write(static_cast<const char*>(tensor.data), bytes);
    } else if (bytes <= RecordingWriter::usualFileBytes) {
        const std::shared_ptr<void> copy = cpuEngine().allocate(bytes);
        pack(tensor, copy.get(), nullptr);
        out.write(static_cast<const char*>(copy.get()), bytes);
    } else {
        const auto axis =
            std::ranges::find_if(tensor.shape, [](auto length) { return length > 1; }) - tensor.shape.begin();
        Tensor half = tensor;
        half.shape[axis] /= 2;
        writeElements(half, out);
        half.data = static_cast<const char*>(half.data) + half.shape[axis] * half.strides[axis];
        half.shape[axis] = tensor.shape[axis] - half.shape[axis];
        writeElements(half, out);
    }
}

/// The tensors of one safetensors file.
class Bundle {
public:
    /// Gives the tensor's key, which is `wanted` unless another has that.
    std::string add(const std::string& wanted, const Part& part) {
        std::string key = Json::parse(textOf(wanted));
        while (header_.contains(key)) key += '+';

        header_[key] = nullptr;
        tensors_.emplace(sizeOf(part.tensor.type), std::pair(key, &part.tensor));
        return key;
    }

    void describe(const std::string& key, const Json& description) {
        header_["__metadata__"][key] = textOf(description);
    }

    /// With its length, and padded so that the first tensor is aligned.
    std::string header() {
        std::int64_t end = 0;
        for (const auto& [size, entry] : tensors_) {
            const auto& [key, tensor] = entry;
            // A complex number is two real ones, which every reader of safetensors knows.
            Index shape = tensor->shape;
            if (isComplex(tensor->type)) shape.push_back(2);
            const std::int64_t start = std::exchange(end, end + packedBytes(*tensor));
            header_[key] = {{"dtype", dtypeOf(isComplex(tensor->type) ? realTypeOf(tensor->type) : tensor->type)},
                            {"shape", shape},
                            {"data_offsets", {start, end}}};
        }
        std::string text = textOf(header_);
        text.resize((text.size() + 7) / 8 * 8, ' ');
        return bytesOf(std::uint64_t{text.size()}) + text;
    }

    void writeTensors(std::ostream& out) const {
        for (const auto& [size, entry] : tensors_) writeElements(*entry.second, out);
    }

private:
    static std::string dtypeOf(Type type) {
        if (type == Type::f8e4m3) return "F8_E4M3";
        if (type == Type::f8e5m2) return "F8_E5M2";
        std::string name(nameOf(type));
        std::ranges::transform(name, name.begin(), [](char c) { return c >= 'a' ? c - 'a' + 'A' : c; });
        return name;
    }

    Json header_ = Json::object();

    /// The largest elements come first, so that all are aligned.
    std::multimap<std::int64_t, std::pair<std::string, const Tensor*>, std::greater<>> tensors_;
};

}  // namespace

RecordingWriter::RecordingWriter(const fs::path& folder, std::int64_t limit)
    : folder_(fs::absolute(folder)), stem_(newStem()), limit_(limit) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error) failWriting(folder_, error);
    index_.open(folder_ / concat(stem_, indexSuffix), std::ios::binary);
    append(textOf({{"format", recordingFormat}, {"version", recordingVersion}}) + '\n');
}

void RecordingWriter::reserve(std::int64_t bytes) {
    if (bytes > limit_ - bytes_)
        throw MachineError(concat("the recording has reached its limit of ", limit_, " bytes"));
    bytes_ += bytes;
}

void RecordingWriter::append(const std::string& lines) {
    if (!(index_ << lines << std::flush)) failWriting(folder_ / concat(stem_, indexSuffix));
}

void RecordingWriter::write(std::span<const Frame> frames) {
    while (!frames.empty()) {
        // A file ends before the frame that would pass the limit, so that all those before it are kept.
        std::size_t count = 1;
        std::int64_t bytes = packedBytes(frames.front().part);
        while (count < std::min(frames.size(), mostFramesInFile) && bytes < usualFileBytes &&
               bytes + packedBytes(frames[count].part) <= limit_ - bytes_)
            bytes += packedBytes(frames[count++].part);
        reserve(bytes);
        writeFile(frames.first(count));
        frames = frames.subspan(count);
    }
}

void RecordingWriter::writeFile(std::span<const Frame> frames) {
    const std::string name = concat(stem_, '-', std::setw(6), std::setfill('0'), ++files_, ".safetensors");
    Bundle bundle;
    std::string lines;
    for (const Frame& frame : frames) {
        const std::string key = bundle.add(concat(frame.sourceName(), '@', frame.stamp.step), frame.part);
        Json description = jsonOf(frame.part);
        for (const Attachment& attachment : attachments) {
            const PartPtr& part = frame.part.*attachment.member;
            if (!part) continue;
            const std::string role(attachment.name);
            description[role] = jsonOf(*part);
            description[role]["key"] = bundle.add(concat(key, '/', role), *part);
        }
        bundle.describe(key, description);

        Json line = lineOf(frame);
        line["file"] = name;
        line["key"] = key;
        addTo(line, figuresOf(frame.part.tensor));
        lines += textOf(line) + '\n';
    }
    const std::string header = bundle.header();
    bytes_ += std::ssize(header) + std::ssize(lines);

    const fs::path unfinished = folder_ / (name + ".part");
    std::ofstream file(unfinished, std::ios::binary);
    bundle.writeTensors(file << header);
    file.close();
    std::error_code error(file ? 0 : errno, std::generic_category());
    if (file) fs::rename(unfinished, folder_ / name, error);
    if (std::error_code ignored; !file || error) {
        fs::remove(unfinished, ignored);
        failWriting(folder_ / name, error);
    }
    append(lines);
}

void RecordingWriter::writeLosses(std::span<const Frame> frames) {
    if (frames.empty()) return;
    std::string lines;
    for (const Frame& frame : frames) {
        Json line = lineOf(frame);
        line["lost"] = true;
        lines += textOf(line) + '\n';
    }
    reserve(std::ssize(lines));
    append(lines);
}

void RecordingWriter::writeEnd(std::string_view why) noexcept {
    try {
        index_.clear();
        append('\n' + textOf({{"stopped", why}}) + '\n');  // The line before may have been cut short.
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program has been told why.
    }
}

}  // namespace cuscope::live
