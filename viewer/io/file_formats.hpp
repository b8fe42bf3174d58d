#pragma once

#include <cuscope/error.hpp>

#include <filesystem>
#include <ios>
#include <new>
#include <string_view>
#include <vector>

#include "viewer/io/stored_part.hpp"

namespace cuscope::io {

struct FileFormat {
    std::string_view name;
    std::vector<std::string_view> extensions;
    std::vector<std::string_view> signatures;  ///< A file has one of these. With none, its name decides.

    Part (*read)(Input&, const ReadOptions&);           ///< Null for a container.
    bool (*startsAs)(std::string_view head) = nullptr;  ///< For what no fixed first bytes give away.
    std::vector<StoredPart> (*list)(Input&) = nullptr;  ///< Set if a file may hold several tensors.

    bool isContainer() const { return read == nullptr; }

    /// Calls `list`, refuses a file with no tensor, and numbers the keys that come more than once.
    std::vector<StoredPart> partsOf(Input& input) const;
};

/// The format of an input that is at its first byte, where it is left. Throws an InputError if it has none.
const FileFormat& recognise(Input& input);

/// True for the JSON file that says which of several containers holds each tensor of a model.
bool isShardIndex(const std::filesystem::path& path);

/// Turns the standard library's failures into the project's.
template <class Work>
auto guarded(Work work) {
    try {
        return work();
    } catch (const std::ios::failure& failure) {
        throw InputError("the file cannot be read: " + failure.code().message());
    } catch (const std::bad_alloc&) {
        throw MachineError("there is not enough memory to decode it");
    }
}

}  // namespace cuscope::io
