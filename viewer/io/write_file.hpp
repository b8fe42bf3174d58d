#pragma once

#include <cuscope/view.hpp>

#include <filesystem>
#include <span>
#include <string>

// A write goes to a temporary file beside its target and is then renamed, so a failure leaves the target as it was.
// A failure throws an error that names the file and the cause: an InputError for a path that cannot be written to,
// a MachineError for a full disk.
namespace cuscope::io {

/// `pixels` is packed u8 RGBA on the host.
void writePng(const std::filesystem::path& path, const View& pixels);

/// The bytes of that file.
std::string encodePng(const View& pixels);

/// An animated PNG of 25 frames a second, from what `encodePng` has given for pictures of one size.
void writeAnimation(const std::filesystem::path& path, std::span<const std::string> pngs);

/// `values` is packed f32 on the host. The shape is (H, W), or (H, W, C) if there are several channels.
void writeNpy(const std::filesystem::path& path, const View& values);

}  // namespace cuscope::io
