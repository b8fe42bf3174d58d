#include "viewer/layers/kinds.hpp"

#include <algorithm>
#include <array>

namespace cuscope::viewer {

const LayerKind& kindFor(const Subject& subject) {
    // The last suits anything.
    static constexpr std::array kinds{&demoLayer,  &sceneLayer,  &raysLayer, &planesLayer,
                                      &curveLayer, &numberLayer, &plotLayer, &imageLayer};
    return **std::ranges::find_if(kinds, [&](const LayerKind* kind) { return kind->suits(subject); });
}

}  // namespace cuscope::viewer
