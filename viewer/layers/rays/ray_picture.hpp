#pragma once

#include "kernels/src/volume_engine.hpp"
#include "viewer/layers/layer.hpp"

namespace cuscope::viewer {

/// The picture of a shader's rays. At an interactive pace the CPU makes a coarse one first, and the fine one bit by
/// bit.
class RayPicture {
public:
    /// Unless the shader `isNew`, it is that of the last call. True if there is a new picture.
    bool cast(const RayShader& shader, bool isNew, Extent size, Memory memory, Pace pace, cudaStream_t stream);

    /// The same for one or more media, which are new unless the picture already `shows` them.
    bool castMedia(const MediaShader& shader, std::uint64_t revision, Extent size, Memory memory, Pace pace,
                   cudaStream_t stream);

    /// True if the last media were cast for this revision of their layer, and as many of their textures were ready.
    bool shows(const MediaShader& shader, std::uint64_t revision) const {
        return revision == revision_ && shader.count == mediaCount_;
    }

    /// Four bytes for each pixel, packed.
    const std::shared_ptr<void>& pixels() const { return shown_; }
    bool isUnfinished() const { return rowsDone_ < size_.y; }

private:
    std::shared_ptr<void> shown_;
    std::shared_ptr<void> cast_;  ///< The same, unless the picture is unfinished.
    Extent size_{0, 0};
    Memory memory_{};
    std::int64_t rowsDone_ = 0;
    std::uint64_t revision_ = 0;
    int mediaCount_ = 0;
};

}  // namespace cuscope::viewer
