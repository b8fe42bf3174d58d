#pragma once

#include <d3d11.h>
#include <wrl/client.h>
#include <cuscope/view.hpp>

#include <vector>

// Direct3D's side of the tests, with no help from cuscope.
namespace cuscope::test {

using Microsoft::WRL::ComPtr;

/// On `adapter`, or else on the first one.
ComPtr<ID3D11Device> makeDevice(IDXGIAdapter* adapter = nullptr);

/// Level 0 of a texture.
struct PackedTexels {
    int dimensions;
    Extent size;
    DXGI_FORMAT format;
    std::vector<char> bytes;
};

PackedTexels readWithD3D11(ID3D11Resource* texture);
void writeWithD3D11(ID3D11Resource* texture, const std::vector<char>& bytes);

/// How many references an object has.
inline ULONG referencesTo(IUnknown* object) {
    object->AddRef();
    return object->Release();
}

}  // namespace cuscope::test
