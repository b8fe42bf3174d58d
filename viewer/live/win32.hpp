#pragma once

#include <windows.h>

#include <memory>
#include <string>

#include "viewer/live/descriptor.hpp"

// What the channel's Windows files share.
namespace cuscope::live {

inline HANDLE handleOf(const Descriptor& descriptor) { return reinterpret_cast<HANDLE>(descriptor.get()); }

/// Empty if the call that gave the handle has failed.
inline Descriptor descriptorOf(HANDLE handle) {
    return handle != nullptr ? Descriptor(reinterpret_cast<Descriptor::Number>(handle)) : Descriptor();
}

/// Takes a call's new handle, or throws as `failCall` does.
inline Descriptor checkHandle(HANDLE handle, std::string_view action) {
    Descriptor descriptor = descriptorOf(handle);
    if (!descriptor) failCall(action);
    return descriptor;
}

/// This user's security identifier, such as S-1-5-21-...
const std::wstring& userId();

/// For a new file or pipe that this user owns, and that nobody else can open.
SECURITY_ATTRIBUTES* ownerOnly();

bool isOwnedByUser(HANDLE handle);

}  // namespace cuscope::live
