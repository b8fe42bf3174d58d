#pragma once

#include <map>
#include <mutex>

#include "kernels/src/tensor_kernels.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/process.hpp"
#include "viewer/live/listener.hpp"

namespace cuscope::test {

using Values = std::vector<std::int32_t>;
using Names = std::vector<std::string>;

/// The bytes of a tensor's elements in C order, as i32.
inline Values valuesOf(const Tensor& tensor) {
    const std::int64_t count = packedBytes(tensor) / 4;
    if (count == 0) return {};
    const Engine& engine = engineFor(tensor.memory);
    const cudaStream_t stream = backend().enter();
    const std::shared_ptr<void> packed = engine.allocate(packedBytes(tensor));
    pack(tensor, packed.get(), stream);
    const Array host = engine.probe(View::packed(packed.get(), Type::i32, {count}, 1, tensor.memory), stream);
    const auto* first = static_cast<const std::int32_t*>(host.view.data);
    return {first, first + count};
}

/// A listener at a socket of its own, and all that it has been told.
class Heard {
public:
    struct Record {
        Names announced;
        Names ended;
        Names complaints;
        std::map<std::string, std::vector<Values>> values;
        std::map<std::string, live::Frame> newest;
        std::vector<live::Summary> summaries;
        std::vector<std::pair<live::Frame, Values>> trapped;
    };

    /// A listener that does not know the GPU gets device frames through the socket. It drops each frame of "dropped".
    explicit Heard(bool knowsGpu = true) {
        const auto prepare = [this](const live::Frame& frame) {
            return [this, frame, values = valuesOf(frame.part.tensor)] {
                if (frame.name == "dropped") listener->lose(frame.name);
                const std::lock_guard lock(mutex_);
                if (frame.trappedAt) return void(record_.trapped.emplace_back(frame, values));
                record_.values[frame.sourceName()].push_back(values);
                record_.newest[frame.sourceName()] = frame;
            };
        };
        const auto addTo = [this](Names& list) {
            return [this, &list](const std::string& text) {
                const std::lock_guard lock(mutex_);
                list.push_back(text);
            };
        };
        const auto ended = [this](const Names& names) {
            const std::lock_guard lock(mutex_);
            record_.ended = names;
        };
        const auto summarize = [this](const std::vector<live::Summary>& summaries) {
            const std::lock_guard lock(mutex_);
            record_.summaries.insert(record_.summaries.end(), summaries.begin(), summaries.end());
        };
        const std::optional<int> device = knowsGpu ? std::optional(backend().device) : std::nullopt;
        listener.emplace().start({std::chrono::milliseconds(1), 1 << 30, device, prepare, addTo(record_.complaints),
                                  addTo(record_.announced), ended, summarize});
    }
    Heard(const Heard&) = delete;
    Heard& operator=(const Heard&) = delete;
    ~Heard() { listener->stop(); }

    std::filesystem::path socket() const { return folder_.path() / "socket"; }

    Record record() const {
        const std::lock_guard lock(mutex_);
        return record_;
    }

    std::optional<live::Listener> listener;

private:
    ScratchFolder folder_;
    EnvironmentScope variable_{"CUSCOPE_SOCKET", folder_ / "socket"};
    mutable std::mutex mutex_;
    Record record_;
};

}  // namespace cuscope::test
