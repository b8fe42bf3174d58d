#pragma once

#include <filesystem>

/// Writes knot.ply, and room_depth.npy with room_color.png.
void writeClouds(const std::filesystem::path& folder);
