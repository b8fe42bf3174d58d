#pragma once

#include <d3d11.h>
#include <wrl/client.h>
#include <cuscope/format.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace cuscope {

using Microsoft::WRL::ComPtr;

/// Throws a MachineError, "cannot <action>: <why>", if `result` is a failure.
void check(HRESULT result, std::string_view action);

DXGI_FORMAT dxgiFormatOf(Format format);

/// The format whose texels are laid out alike, if CUDA can share this one.
std::optional<Format> sharedFormatOf(DXGI_FORMAT format);

/// "DXGI_FORMAT_R32G32B32_FLOAT" and so on, for a format that CUDA cannot share.
std::string nameOfUnshared(DXGI_FORMAT format);

}  // namespace cuscope
