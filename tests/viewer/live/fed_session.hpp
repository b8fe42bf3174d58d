#pragma once

#include "tests/support/opened.hpp"
#include "viewer/live/frame.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::test {

/// A session that gets frames as it does from the threads of programs.
struct FedSession : Opened {
    explicit FedSession(std::int64_t historyBytes = 1 << 30) : Opened({.historyBytes = historyBytes}) { asInWindow(); }

    static viewer::FramePtr frameOf(const viewer::Stamp& stamp, const Index& shape, std::vector<float> values,
                                    std::optional<Shard> shard = {}) {
        const auto samples = std::make_shared<std::vector<float>>(std::move(values));
        Part part = live::readFrame("any", Tensor{samples->data(), Type::f32, shape, {}, Memory::host}, {}).part;
        part.storage = samples;
        part.shard = std::move(shard);
        return viewer::arrived(viewer::prepare(part, backend()), stamp);
    }

    void post(const std::string& name, const viewer::FramePtr& frame, bool isSummarized = false) {
        const std::string listed = viewer::nameOfRank(name, frame->stamp.value().rank);
        session.inbox.post(listed, frame);
        session.library.history().add(listed, *frame, *frame, session.stream, isSummarized);
    }

    void receive() {
        session.receive();
        settle();
    }

    const std::string& current() const { return session.currentSource()->name; }

    /// Of the current source, in C order.
    std::vector<float> values() {
        play();
        const Part host = viewer::onHost(*session.currentSource()->frame, session.stream);
        const auto* first = static_cast<const float*>(host.tensor.data);
        return {first, first + elementCount(host.tensor)};
    }
};

}  // namespace cuscope::test
