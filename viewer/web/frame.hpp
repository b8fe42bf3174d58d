#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/src/painting.hpp"
#include "viewer/ui/event.hpp"

// What the viewer says to a page. `page/types.d.ts` has the part that the page's scripts read.
namespace cuscope::web {

/// All that a page shows or needs besides pixels.
struct ScreenState {
    Extent size;
    std::int64_t left = 0;      ///< The picture's first column.
    std::vector<Rect> movable;  ///< The panes, if a drag or a zoom at the cursor only moves their pictures.
    std::string title;
    ui::Pointer pointer = ui::Pointer::arrow;
    bool isTyping = false;  ///< A field of the panel has the keyboard.

    friend bool operator==(const ScreenState&, const ScreenState&) = default;
};

/// An image that is to replace a region of one of the page's two layers.
struct Patch {
    enum class Layer { picture, panel };

    Layer layer;
    Rect region;
    std::string image;  ///< A PNG, or a JPEG that may have to be stretched.
};

struct Download {
    std::string name;
    std::string bytes;
};

struct Frame {
    std::uint64_t serial = 0;
    std::uint64_t input = 0;
    std::optional<ScreenState> screen;
    bool isWhole = false;  ///< The page clears its layers first.
    bool isExact = false;  ///< With this frame the page has every pixel without loss.
    std::vector<Patch> patches;
    std::optional<Download> download;
    std::optional<std::string> copied;
    std::optional<std::string> still;
    std::optional<std::string> error;  ///< Why a notebook's view has ended.
};

/// The length of a header in 32 bits, the header as JSON, and then the images that it gives the places of.
std::string bytesOf(const Frame& frame);

}  // namespace cuscope::web
