#pragma once

#include <cuscope/view.hpp>

#include <string_view>

#include "viewer/ui/event.hpp"

// What a page says to the viewer, as one object of JSON each. It can name no action and no file.
// The page and the viewer come from one build, so none of this is public.
namespace cuscope::web {

constexpr std::size_t longestMessage = 4096;
constexpr std::int64_t longestSide = 8192;

/// Each frame tells the page the number of its last input that the picture shows.
struct Input {
    ui::Event event;
    std::uint64_t number;
};

/// The page's size in pixels, which is zero while it is hidden. The screen takes the size that was told last.
struct Resize {
    Extent size;
    float scale;
};

struct Drawn {
    std::uint64_t serial;
};

/// Nobody may have drawn the frames so far, so the next change is to come whole. With `atOnce` it does not wait for
/// one.
struct Lost {
    bool atOnce;
};

/// Asks for one PNG of all that is on the screen, for a notebook to keep.
struct Still {};

using Message = std::variant<Input, Resize, Drawn, Lost, Still>;

/// Throws an InputError that says what is wrong with it.
Message parseMessage(std::string_view text);

}  // namespace cuscope::web
