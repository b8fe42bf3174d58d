#pragma once

#include "viewer/base/memo.hpp"
#include "viewer/layers/top/top_layer.hpp"

namespace cuscope::viewer {

/// What boxes, masks and keypoints share: each row is an instance, which may have a class and a score. Kernels read
/// those where they lie. Only text needs a copy of them on the host.
class InstanceLayer : public TopLayer {
public:
    using TopLayer::TopLayer;

    void prepare(cudaStream_t stream) override;
    void explain(Overlay& overlay) const override;
    std::vector<Control> controls() const override;

protected:
    /// From the source, or from `onHost()`. Classes and scores count only if they have this many rows.
    Instances instancesIn(const Part& part, std::int64_t item, std::int64_t rows) const;

    /// The source, with its boxes, classes and scores on the host. It is there only where there is an overlay.
    const Part& onHost() const { return summary_->onHost; }

    /// An instance's class and score, in its colour.
    Text captionOf(std::int64_t item, std::int64_t row, std::int64_t rows) const;

private:
    std::string nameOfClass(std::int64_t id) const;

    /// What the panel and the legend need of all the items.
    struct Summary {
        Part onHost;
        std::optional<Range> scores;
        std::map<std::int64_t, double> bestScores;  ///< By class.
    };

    Memo<FramePtr, Summary> summaries_;
    const Summary* summary_ = nullptr;
};

}  // namespace cuscope::viewer
