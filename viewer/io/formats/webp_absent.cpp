#include <cuscope/error.hpp>

#include "viewer/io/formats/readers.hpp"

namespace cuscope::io {

Part readWebp(Input&, const ReadOptions&) {
    throw MachineError("this build cannot read WebP files: install libwebp (libwebp-dev) and build again");
}

}  // namespace cuscope::io
