// Whole frames of a 2048^3 volume of bytes that turns, at 1080p, as the viewer draws them.
#include "bench/report.hpp"
#include "bench/viewer_frame.hpp"

namespace cuscope::bench {

void benchLargeVolume(Report& report) {
    const viewer::Backend backend{viewer::Backend::Kind::direct};
    const viewer::Framebuffer framebuffer(size1080p);
    const Array voxels = makePhantom(Type::u8, 2048);
    const viewer::FramePtr volume = frameOf(partOf(voxels.view, voxels.storage));
    for (const std::string mode : {"volume", "iso", "mip"}) {
        ViewerFrame frame(backend, {viewer::Action("mode", mode)});
        frame.show(volume);
        report.push_back({"2048^3 u8 turns: " + mode, 1e6 / medianTime(std::ref(frame), 11), "/s", {}, 120});
    }
}

}  // namespace cuscope::bench
