#pragma once

#include "viewer/layers/layer.hpp"

namespace cuscope::viewer {

struct LayerKind {
    std::string_view name;
    bool (*suits)(const Subject&);
    std::unique_ptr<Layer> (*make)();
};

/// The first kind in the table that suits the subject.
const LayerKind& kindFor(const Subject& subject);

// Each is defined in the file or the folder of its name.
extern const LayerKind demoLayer;
extern const LayerKind sceneLayer;
extern const LayerKind raysLayer;
extern const LayerKind planesLayer;
extern const LayerKind curveLayer;
extern const LayerKind numberLayer;
extern const LayerKind plotLayer;
extern const LayerKind imageLayer;

template <class Kind>
std::unique_ptr<Layer> makeLayer() {
    return std::make_unique<Kind>();
}

}  // namespace cuscope::viewer
