#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

/// Slices of a series that make one volume, or one sequence of volumes.
struct Acquisition {
    std::string name;  ///< As in " echo 2". Empty if it is the whole series.
    std::vector<std::int64_t> slices;
};

/// Divides parallel slices where echoes, image types, acquisitions or time points cover one region at different
/// positions. Those that repeat the same positions stay together, and so do those that follow on from each other.
std::vector<Acquisition> acquisitionsOf(const std::vector<Frame>& slices);

}  // namespace cuscope::io::dicom
