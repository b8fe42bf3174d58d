#include "interop/src/d3d11_support.hpp"

#include <cuscope/error.hpp>

#include <cstdint>

#include "interop/src/format_table.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

/// The rest of the formats that `cudaGraphicsD3D11RegisterResource` takes.
constexpr std::pair<DXGI_FORMAT, Format> lookalikes[] = {
    {DXGI_FORMAT_A8_UNORM, Format::r8},           {DXGI_FORMAT_B8G8R8A8_UNORM, Format::rgba8},
    {DXGI_FORMAT_B8G8R8X8_UNORM, Format::rgba8},  {DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, Format::rgba8},
    {DXGI_FORMAT_R8_SNORM, Format::r8i},          {DXGI_FORMAT_R8G8_SNORM, Format::rg8i},
    {DXGI_FORMAT_R8G8B8A8_SNORM, Format::rgba8i}, {DXGI_FORMAT_R16_SNORM, Format::r16i},
    {DXGI_FORMAT_R16G16_SNORM, Format::rg16i},    {DXGI_FORMAT_R16G16B16A16_SNORM, Format::rgba16i},
};

const char* explain(HRESULT result) {
    switch (result) {
        case E_INVALIDARG: return "the Direct3D device does not take this size or format";
        case E_OUTOFMEMORY: return "out of memory";
        case DXGI_ERROR_DEVICE_REMOVED: return "the Direct3D device has been removed";
        default: return "Direct3D failed";
    }
}

}  // namespace

void check(HRESULT result, std::string_view action) {
    if (SUCCEEDED(result)) return;
    throw MachineError(
        concat("cannot ", action, ": ", explain(result), " (0x", std::hex, static_cast<std::uint32_t>(result), ")"));
}

DXGI_FORMAT dxgiFormatOf(Format format) { return static_cast<DXGI_FORMAT>(rowOf(format).dxgiFormat); }

std::optional<Format> sharedFormatOf(DXGI_FORMAT format) {
    for (const FormatRow& row : formatTable()) {
        if (dxgiFormatOf(row.format) == format) return row.format;
    }
    for (const auto& [other, alike] : lookalikes) {
        if (other == format) return alike;
    }
    return std::nullopt;
}

std::string nameOfUnshared(DXGI_FORMAT format) {
    // clang-format off
#define NAME(suffix) case DXGI_FORMAT_##suffix: return "DXGI_FORMAT_" #suffix;
    switch (format) {
        NAME(R32G32B32_FLOAT) NAME(R32G32B32_UINT) NAME(R32G32B32_SINT)
        NAME(R10G10B10A2_UNORM) NAME(R10G10B10A2_UINT) NAME(R10G10B10_XR_BIAS_A2_UNORM) NAME(R11G11B10_FLOAT)
        NAME(R9G9B9E5_SHAREDEXP) NAME(B5G6R5_UNORM) NAME(B5G5R5A1_UNORM) NAME(B4G4R4A4_UNORM) NAME(R1_UNORM)
        NAME(B8G8R8A8_UNORM_SRGB) NAME(B8G8R8X8_UNORM_SRGB) NAME(R8G8_B8G8_UNORM) NAME(G8R8_G8B8_UNORM)

        NAME(R8_TYPELESS) NAME(R8G8_TYPELESS) NAME(R8G8B8A8_TYPELESS) NAME(B8G8R8A8_TYPELESS) NAME(B8G8R8X8_TYPELESS)
        NAME(R16_TYPELESS) NAME(R16G16_TYPELESS) NAME(R16G16B16A16_TYPELESS) NAME(R10G10B10A2_TYPELESS)
        NAME(R32_TYPELESS) NAME(R32G32_TYPELESS) NAME(R32G32B32_TYPELESS) NAME(R32G32B32A32_TYPELESS)

        NAME(D16_UNORM) NAME(D24_UNORM_S8_UINT) NAME(D32_FLOAT) NAME(D32_FLOAT_S8X24_UINT)
        NAME(R24G8_TYPELESS) NAME(R24_UNORM_X8_TYPELESS) NAME(X24_TYPELESS_G8_UINT)
        NAME(R32G8X24_TYPELESS) NAME(R32_FLOAT_X8X24_TYPELESS) NAME(X32_TYPELESS_G8X24_UINT)

        NAME(BC1_TYPELESS) NAME(BC1_UNORM) NAME(BC1_UNORM_SRGB) NAME(BC2_TYPELESS) NAME(BC2_UNORM) NAME(BC2_UNORM_SRGB)
        NAME(BC3_TYPELESS) NAME(BC3_UNORM) NAME(BC3_UNORM_SRGB) NAME(BC4_TYPELESS) NAME(BC4_UNORM) NAME(BC4_SNORM)
        NAME(BC5_TYPELESS) NAME(BC5_UNORM) NAME(BC5_SNORM) NAME(BC6H_TYPELESS) NAME(BC6H_UF16) NAME(BC6H_SF16)
        NAME(BC7_TYPELESS) NAME(BC7_UNORM) NAME(BC7_UNORM_SRGB)

        NAME(AYUV) NAME(Y410) NAME(Y416) NAME(NV12) NAME(P010) NAME(P016) NAME(420_OPAQUE) NAME(YUY2) NAME(Y210)
        NAME(Y216) NAME(NV11) NAME(AI44) NAME(IA44) NAME(P8) NAME(A8P8) NAME(P208) NAME(V208) NAME(V408)
        default: return concat("DXGI_FORMAT ", static_cast<unsigned>(format));
    }
#undef NAME
    // clang-format on
}

}  // namespace cuscope
