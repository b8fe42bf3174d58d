#include <cuscope/error.hpp>

#include "viewer/io/formats/las.hpp"

namespace cuscope::io {

void unpackLaz(Input&, std::int64_t, const std::function<void(const LasPoint&)>&) {
    throw MachineError(
        "this build cannot read LAZ files: install LASzip (liblaszip-dev, or laszip from conda-forge) and build again");
}

}  // namespace cuscope::io
