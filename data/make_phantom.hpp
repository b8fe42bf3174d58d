#pragma once

#include <filesystem>

/// Writes phantom.nrrd and phantom_labels.nrrd.
void writePhantom(const std::filesystem::path& folder);
