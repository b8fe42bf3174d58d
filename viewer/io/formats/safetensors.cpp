#include <cuscope/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "interop/src/view_rules.hpp"
#include "viewer/io/formats/listers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/stored_array.hpp"

// A file is the length of a JSON header in eight bytes, that header, and the packed little-endian tensors.
namespace cuscope::io {
namespace {

using Json = nlohmann::json;

constexpr std::string_view format = "safetensors";
constexpr std::int64_t longestHeader = 100'000'000;  // As in the format's own library.

Json readJsonObject(Input& input, std::int64_t bytes, std::string_view fileFormat) {
    // Parsed, a value takes many times the room of its text.
    constexpr std::int64_t mostValues = 1 << 22;
    if (bytes > longestHeader) throwDamaged(fileFormat, "its JSON is longer than 100 MB");
    const std::string text = input.text(bytes);
    if (std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; }) > mostValues)
        throw InputError(fmt::format("its JSON has more than {} values", mostValues));
    Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (!json.is_object()) throwDamaged(fileFormat, "it does not start with a sound JSON object");
    return json;
}

std::optional<Type> typeOf(std::string_view dtype) {
    if (dtype == "F8_E4M3") return Type::f8e4m3;
    if (dtype == "F8_E5M2") return Type::f8e5m2;
    return typeNamed(lowerCase(dtype));
}

std::vector<std::int64_t> numbersOf(const Json& tensor, const char* field, std::string_view key) {
    const auto isSize = [](const Json& item) {
        return item.is_number_unsigned() && item.get<std::uint64_t>() >> 60 == 0;
    };
    const auto list = tensor.find(field);
    if (list == tensor.end() || !list->is_array() || list->size() > mostStoredAxes ||
        !std::all_of(list->begin(), list->end(), isSize)) {
        throwDamaged(format, fmt::format("{} has no valid '{}'", quote(key), field));
    }
    return list->get<std::vector<std::int64_t>>();
}

/// The tensor takes `bytes` from `position` on.
StoredPart describe(const std::string& key, const Json& tensor, std::int64_t position, std::int64_t bytes) {
    const auto dtype = tensor.find("dtype");
    if (dtype == tensor.end() || !dtype->is_string()) throwDamaged(format, quote(key) + " has no 'dtype'");
    const auto& typeName = dtype->get_ref<const std::string&>();
    const std::optional<Type> type = typeOf(typeName);
    if (!type) return unreadablePart(key, fmt::format("a tensor of type {} cannot be shown", quote(typeName)));

    const StoredArray array = StoredArray::packed(*type, numbersOf(tensor, "shape", key));
    if (array.spanBytes() != bytes) throwDamaged(format, quote(key) + " is not as long as its shape calls for");
    return arrayPart(key, array, [array, position](Input& input, const ReadOptions& options) {
        input.seek(position);
        Unpacker stream(input, Compression::none, options);
        return readArray(stream, array, std::string(format), options);
    });
}

}  // namespace

bool startsAsSafetensors(std::string_view head) {
    if (head.size() < 10 || head.substr(4, 6) != std::string_view("\0\0\0\0{\"", 6)) return false;
    const auto length = static_cast<std::int64_t>(unsignedOf(head.substr(0, 4)));
    return length > 0 && length <= longestHeader;
}

std::vector<StoredPart> listSafetensors(Input& input) {
    const std::int64_t length = input.little(4);
    if (input.little(4) != 0)
        throw InputError("unknown format: it is named as safetensors, but does not start as such");
    const Json header = readJsonObject(input, length, format);

    std::multimap<std::int64_t, StoredPart> byOffset;
    for (auto tensor = header.begin(); tensor != header.end(); ++tensor) {
        const std::string& key = tensor.key();
        if (key == "__metadata__") continue;
        const std::vector<std::int64_t> offsets = numbersOf(*tensor, "data_offsets", key);
        if (offsets.size() != 2 || offsets[0] > offsets[1]) throwDamaged(format, quote(key) + " has wrong offsets");
        if (offsets[1] > input.remaining()) throwTruncated();
        byOffset.emplace(offsets[0], describe(key, *tensor, input.position() + offsets[0], offsets[1] - offsets[0]));
    }
    std::vector<StoredPart> parts;
    for (auto& [offset, part] : byOffset) parts.push_back(std::move(part));
    return parts;
}

std::map<std::string, std::set<std::string>> readShardIndex(Input& input) {
    constexpr std::string_view indexFormat = "shard index";
    const Json index = readJsonObject(input, input.size(), indexFormat);
    const auto weights = index.find("weight_map");
    if (weights == index.end() || !weights->is_object() || weights->empty())
        throwDamaged(indexFormat, "it has no 'weight_map' that names a tensor");

    std::map<std::string, std::set<std::string>> shards;
    for (auto weight = weights->begin(); weight != weights->end(); ++weight) {
        const std::string name = weight->is_string() ? weight->get<std::string>() : "";
        if (name.empty() || name.find_first_of("/\\:") != std::string::npos)
            throwDamaged(indexFormat, "the shard of " + quote(weight.key()) + " is not the name of a file beside it");
        shards[name].insert(weight.key());
    }
    return shards;
}

}  // namespace cuscope::io
