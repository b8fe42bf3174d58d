#include <cuscope/error.hpp>

#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/readers.hpp"

namespace cuscope::io {

Part readTiff(Input&, const ReadOptions&) {
    throw MachineError("this build cannot read TIFF files: install libtiff (libtiff-dev) and build again");
}

std::vector<StoredPart> listTiff(Input&) { return {{{}, readTiff}}; }

}  // namespace cuscope::io
