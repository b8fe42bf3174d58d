#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/io/stored_part.hpp"
#include "viewer/io/zip.hpp"

// The formats whose files hold several tensors. A lister gets its input at the first byte, and reads no samples.
namespace cuscope::io {

/// The first part is the one that the format's reader gives.
std::vector<StoredPart> listExr(Input& input);
std::vector<StoredPart> listTiff(Input& input);

std::vector<StoredPart> listSafetensors(Input& input);
std::vector<StoredPart> listLegacyTorch(Input& input);

/// Both are zip archives, which only the names of their members tell apart.
std::vector<StoredPart> listNpz(Input& input, const std::vector<ZipMember>& members);
std::vector<StoredPart> listTorch(Input& input, const std::vector<ZipMember>& members);
bool isTorchArchive(const std::vector<ZipMember>& members);

bool startsAsSafetensors(std::string_view head);
bool startsAsLegacyTorch(std::string_view head);

/// The keys that an index puts in each shard, by the shard's file name.
std::map<std::string, std::set<std::string>> readShardIndex(Input& input);

}  // namespace cuscope::io
