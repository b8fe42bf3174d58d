#include <cuscope/error.hpp>

#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/readers.hpp"

namespace cuscope::io {

Part readExr(Input&, const ReadOptions&) {
    throw MachineError("this build cannot read OpenEXR files: install OpenEXR (libopenexr-dev) and build again");
}

std::vector<StoredPart> listExr(Input&) { return {{{}, readExr}}; }

}  // namespace cuscope::io
