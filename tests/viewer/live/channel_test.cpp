// `show` and a listener in one process, from the back end's memory. tests/python has them in two.
#include <cuscope/show.hpp>

#include <cstdlib>
#include <future>
#include <map>
#include <mutex>
#include <numeric>

#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/scratch_folder.hpp"
#include "viewer/live/listener.hpp"

namespace cuscope::test {
namespace {

/// Every sample, in the order of `View::packed`.
std::vector<std::int32_t> valuesOf(const TensorReading& array) {
    std::vector<std::int32_t> values;
    for (std::int64_t item = 0; item < array.items; ++item) {
        View view = array.view;
        view.data = static_cast<const char*>(view.data) + item * array.itemStride;
        const Array host = engineFor(view.memory).probe(view, backend().enter());
        const auto* first = static_cast<const std::int32_t*>(host.view.data);
        values.insert(values.end(), first, first + packedBytes(view) / 4);
    }
    return values;
}

class Heard {
public:
    /// A listener that does not know the GPU gets device frames through the socket.
    explicit Heard(bool knowsGpu = true) {
        setenv("CUSCOPE_SOCKET", (folder_.path() / "socket").c_str(), 1);
        const auto take = [this](const live::Frame& frame, const auto&) {
            return
                [this, frame, values = valuesOf(frame.samples), ids = frame.labels ? valuesOf(*frame.labels) : labels] {
                    const std::lock_guard lock(mutex_);
                    frames_[frame.name].push_back(values);
                    memory = frame.samples.view.memory;
                    labels = ids;
                };
        };
        const std::optional<int> device = knowsGpu ? std::optional(backend().device) : std::nullopt;
        listener_.emplace().start({std::chrono::milliseconds(1), 1 << 30, device, take, [](const std::string&) {}});
    }
    Heard(const Heard&) = delete;
    Heard& operator=(const Heard&) = delete;

    /// The next test's frames must not go to this one's connection.
    ~Heard() {
        listener_.reset();
        eventually([] { return !flush(); });
    }

    std::vector<std::vector<std::int32_t>> operator[](const std::string& name) {
        REQUIRE(flush(std::chrono::minutes(1)));
        const std::lock_guard lock(mutex_);
        return frames_[name];
    }

    Memory memory{};
    std::vector<std::int32_t> labels;

private:
    ScratchFolder folder_;
    std::mutex mutex_;
    std::map<std::string, std::vector<std::vector<std::int32_t>>> frames_;
    std::optional<live::Listener> listener_;
};

using Values = std::vector<std::int32_t>;

Array placedRow(const Values& values) {
    return placed(View::packed(values.data(), Type::i32, {std::ssize(values)}, 1, Memory::host));
}

TEST_CASE("strided samples arrive with their values, mapped or through the socket") {
    const bool knowsGpu = GENERATE(true, false);
    Heard heard(knowsGpu);
    Values counting(1000);
    std::iota(counting.begin(), counting.end(), 0);
    const Array row = placedRow(counting);
    const auto tensor = [&](std::int64_t first, std::vector<std::int64_t> shape, std::vector<std::int64_t> steps) {
        for (std::int64_t& step : steps) step *= 4;
        return Tensor{row.view.address(first, 0), Type::i32, std::move(shape), std::move(steps), row.view.memory};
    };

    show("transposed", tensor(0, {2, 3}, {1, 2}));
    show("reversed", tensor(5, {2, 3}, {-3, -1}));
    show("cropped", tensor(11, {2, 2}, {10, 1}), nullptr, {.labels = tensor(500, {2, 2}, {-100, 7})});
    show("broadcast", tensor(4, {2, 3}, {0, 1}));
    show("volumes", tensor(0, {2, 2, 1, 5}, {400, 100, 0, 2}), nullptr, {.kind = Kind::volume});

    CHECK(heard["transposed"].at(0) == Values{0, 2, 4, 1, 3, 5});
    CHECK(heard["reversed"].at(0) == Values{5, 4, 3, 2, 1, 0});
    CHECK(heard["cropped"].at(0) == Values{11, 12, 21, 22});
    CHECK(heard.labels == Values{500, 507, 400, 407});
    CHECK(heard["broadcast"].at(0) == Values{4, 5, 6, 4, 5, 6});
    CHECK(heard["volumes"].at(0) ==
          Values{0, 2, 4, 6, 8, 100, 102, 104, 106, 108, 400, 402, 404, 406, 408, 500, 502, 504, 506, 508});
    CHECK(heard.memory == (knowsGpu ? backend().memory() : Memory::host));
}

TEST_CASE("threads that show at once are each seen whole, in order, to their last frame") {
    Heard heard(GENERATE(true, false));
    constexpr std::int32_t last = 300;
    std::vector<std::future<void>> threads;
    for (const char* name : {"a", "b", "c"}) {
        threads.push_back(std::async(std::launch::async, [name] {
            const cudaStream_t stream = backend().enter();
            for (std::int32_t stamp = 1; stamp <= last; ++stamp) {
                const Values samples(1000 + 37 * stamp, stamp);
                const Array row = placedRow(samples);
                show(name, row.view, stream);
                engine().probe(row.view.crop(0, 0, 1, 1), stream);  // The row is freed outside the stream's order.
            }
        }));
    }
    for (std::future<void>& thread : threads) thread.get();
    for (const char* name : {"a", "b", "c"}) {
        std::int32_t before = 0;
        for (const Values& frame : heard[name]) {
            REQUIRE(frame == Values(1000 + 37 * frame[0], frame[0]));
            REQUIRE(frame[0] > before);
            before = frame[0];
        }
        CHECK(before == last);
    }
}

TEST_CASE("a second viewer cannot take the socket") {
    const Heard heard;
    CHECK_THROWS_WITH(live::Listener(), mentions("another viewer listens"));
}

}  // namespace
}  // namespace cuscope::test
