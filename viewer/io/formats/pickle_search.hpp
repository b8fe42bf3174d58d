#pragma once

#include <string>
#include <vector>

#include "viewer/io/formats/pickle.hpp"

namespace cuscope::io {

struct PickleMatch {
    std::string key;  ///< The keys, positions and attribute names that lead to it, joined by dots.
    const PickleValue* value;
};

/// The wanted values in all that `root` holds, in order. One that several paths lead to is given for each, until
/// following them all would take too long. From then on, what has been searched is not searched again.
std::vector<PickleMatch> searchPickle(const PickleValue& root, bool (*isWanted)(const PickleValue&));

}  // namespace cuscope::io
