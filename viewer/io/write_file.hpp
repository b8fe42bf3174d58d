#pragma once

#include <cuscope/tensor.hpp>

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

/// NumPy has no bfloat16 or float8. Their values are written as f32, which holds them exactly.
constexpr Type numpyTypeFor(Type type) {
    return type == Type::bf16 || type == Type::f8e4m3 || type == Type::f8e5m2 ? Type::f32 : type;
}

/// The tensor is on the host, and packed in C order.
void writeNpy(const std::filesystem::path& path, const Tensor& tensor);
std::string encodeNpy(const Tensor& tensor);

}  // namespace cuscope::io
