#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "viewer/io/formats/pickle.hpp"
#include "viewer/io/stored_array.hpp"

// Recognises the calls with which PyTorch and NumPy would rebuild their arrays.
namespace cuscope::io {

/// The persistent id of a torch storage: ("storage", class, key, device, length).
struct StorageId {
    std::string_view key;
    int elementBytes;  ///< 0 for a class that is unknown.

    static std::optional<StorageId> of(const PickleValue& value);
};

/// It points into its pickle.
struct PickledTensor {
    StoredArray array;

    /// A torch tensor starts `offset` bytes into the storage with this key.
    std::string_view storage;
    std::int64_t offset = 0;

    /// PyTorch leaves these to be applied on reading.
    bool conjugated = false;
    bool negated = false;

    /// A NumPy array has its elements in the pickle instead, for `pickledBytes` to get.
    const PickleValue* contents = nullptr;

    /// `isTensor(value)` is true. Throws an InputError for one that cannot be shown.
    static PickledTensor of(const PickleValue& value);
};

/// True for a torch tensor of any sort, a bare storage, or a NumPy array.
bool isTensor(const PickleValue& value);

/// The contents of a Python bytes object.
std::string pickledBytes(const PickleValue& value);

}  // namespace cuscope::io
