#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <utility>

#include "interop/src/element.hpp"
#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/pickle_search.hpp"
#include "viewer/io/formats/pickled_tensor.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

// What torch.save writes: a pickle of the object, and apart from it the storages that its tensors are views of.
namespace cuscope::io {
namespace {

constexpr const char* format = "PyTorch";

/// Where a storage lies: in a member of the archive, or else at `position`.
struct Storage {
    std::int64_t bytes = 0;
    std::int64_t position = 0;
    std::optional<ZipMember> member;
    std::endian order = std::endian::little;
};

/// By key.
using Storages = std::map<std::string_view, Storage>;

/// Flips the sign bit of the real part, the imaginary part or both, of each element in the tensor's span.
void flipSigns(const Tensor& tensor, bool real, bool imaginary) {
    const int width = sizeOf(realTypeOf(tensor.type));
    const int highByte = std::endian::native == std::endian::little ? width - 1 : 0;
    auto* bytes = static_cast<std::byte*>(const_cast<void*>(tensor.data));
    for (std::int64_t i = 0, count = byteSpan(tensor).size / width; i < count; ++i) {
        if (isComplex(tensor.type) && i % 2 == 1 ? imaginary : real) bytes[i * width + highByte] ^= std::byte{0x80};
    }
}

StoredPart::Reader storageReader(PickledTensor tensor, const Storages& storages) {
    const auto found = storages.find(tensor.storage);
    if (found == storages.end()) throwDamaged(format, fmt::format("the storage {} is missing", quote(tensor.storage)));
    const Storage& storage = found->second;
    const std::int64_t span = tensor.array.spanBytes();
    if (span > 0 && tensor.offset + span > storage.bytes) throwDamaged(format, "a tensor reaches outside its storage");
    tensor.array.order = storage.order;
    tensor.storage = {};  // The reader outlives the pickle.

    return [tensor = std::move(tensor), storage, span](Input& input, const ReadOptions& options) {
        input.seek(storage.position);
        Unpacker stream(input, storage.member ? seekZipMember(input, *storage.member) : Compression::none, options);
        if (span > 0) stream.skip(tensor.offset);
        Part part = readArray(stream, tensor.array, format, options);
        if (tensor.negated || tensor.conjugated)
            flipSigns(part.tensor, tensor.negated, tensor.negated != tensor.conjugated);
        return part;
    };
}

StoredPart::Reader contentsReader(const PickledTensor& tensor, const std::shared_ptr<const Pickle>& pickle) {
    const std::shared_ptr<const PickleValue> contents(pickle, tensor.contents);
    return [array = tensor.array, contents](Input&, const ReadOptions& options) {
        std::stringbuf bytes(pickledBytes(*contents), std::ios::in);
        Input input(bytes);
        Unpacker stream(input, Compression::none, options);
        return readArray(stream, array, "PyTorch, NumPy array", options);
    };
}

std::vector<StoredPart> partsOf(const std::shared_ptr<const Pickle>& pickle, const Storages& storages) {
    std::vector<StoredPart> parts;
    for (const auto& [key, value] : searchPickle(pickle->root(), isTensor)) {
        try {
            const PickledTensor tensor = PickledTensor::of(*value);
            parts.push_back(arrayPart(
                key, tensor.array,
                tensor.contents != nullptr ? contentsReader(tensor, pickle) : storageReader(tensor, storages)));
        } catch (const InputError& error) {
            parts.push_back(unreadablePart(key, error.what()));
        }
    }
    return parts;
}

std::shared_ptr<const Pickle> readPickle(Input& input, Compression compression, std::int64_t mostBytes) {
    const ReadOptions defaults;
    Unpacker stream(input, compression, defaults);
    return std::make_shared<const Pickle>(stream, mostBytes);
}

/// A member's name without the one folder that holds them all.
std::string_view recordName(const ZipMember& member) {
    return std::string_view(member.name).substr(member.name.find('/') + 1);
}

const ZipMember* findRecord(const std::vector<ZipMember>& members, std::string_view name) {
    const auto found = std::ranges::find(members, name, recordName);
    return found != members.end() ? &*found : nullptr;
}

std::endian byteOrderOf(Input& input, const std::vector<ZipMember>& members) {
    const ZipMember* record = findRecord(members, "byteorder");
    if (record == nullptr || record->bytes != 3) return std::endian::little;
    const ReadOptions defaults;
    return Unpacker(input, seekZipMember(input, *record), defaults).text(3) == "big" ? std::endian::big
                                                                                     : std::endian::little;
}

}  // namespace

bool isTorchArchive(const std::vector<ZipMember>& members) { return findRecord(members, "data.pkl") != nullptr; }

std::vector<StoredPart> listTorch(Input& input, const std::vector<ZipMember>& members) {
    constexpr std::string_view storageFolder = "data/";
    const std::endian order = byteOrderOf(input, members);
    Storages storages;
    for (const ZipMember& member : members) {
        const std::string_view name = recordName(member);
        if (!name.starts_with(storageFolder)) continue;
        Storage& storage = storages[name.substr(storageFolder.size())] = {member.bytes, 0, member, order};
        storage.member->name.clear();  // Each tensor keeps a copy.
    }

    constexpr std::int64_t longestDeflatedPickle = 256 << 20;
    const ZipMember& pickle = *findRecord(members, "data.pkl");
    if (!pickle.isStored() && pickle.bytes > longestDeflatedPickle)
        throw InputError("its pickle expands to over 256 MiB");
    return partsOf(readPickle(input, seekZipMember(input, pickle), pickle.bytes), storages);
}

bool startsAsLegacyTorch(std::string_view head) {
    // A pickle of one long integer, after the protocol's number and, from protocol 4 on, a frame's length.
    constexpr std::string_view magic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
    return head.starts_with('\x80') && head.substr(0, 11 + magic.size()).find(magic) != std::string_view::npos;
}

/// Five pickles: the magic number, a version, facts about the machine, the object, and its storages' keys. Then
/// for each key a count of elements in eight bytes, and the elements, all little-endian.
std::vector<StoredPart> listLegacyTorch(Input& input) {
    const auto nextPickle = [&] { return readPickle(input, Compression::none, input.remaining()); };
    for (int skipped = 0; skipped < 3; ++skipped) nextPickle();
    const std::shared_ptr<const Pickle> object = nextPickle();
    const std::shared_ptr<const Pickle> keys = nextPickle();

    std::map<std::string_view, int> elementBytes;
    for (const PickleValue& value : object->values()) {
        if (const auto id = StorageId::of(value)) elementBytes.emplace(id->key, id->elementBytes);
    }
    Storages storages;
    for (const PickleValue* key : keys->root().items) {
        const int size = elementBytes[key->text];
        if (size == 0) throwDamaged(format, fmt::format("the storage {} has no known type", quote(key->text)));
        const std::int64_t low = input.little(4);
        const std::int64_t count = product({input.little(4), std::int64_t{1} << 32}) + low;
        const Storage storage{product({count, size}), input.position()};
        input.skip(storage.bytes);
        storages[key->text] = storage;
    }
    return partsOf(object, storages);
}

}  // namespace cuscope::io
