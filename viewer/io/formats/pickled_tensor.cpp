#include "viewer/io/formats/pickled_tensor.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "interop/src/element.hpp"
#include "viewer/io/formats/npy.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

using Kind = PickleValue::Kind;

struct TorchType {
    Type type;
    std::string_view dtype;
    std::string_view storage;  ///< The newer types have no class of their own.
};

constexpr std::array<TorchType, 18> torchTypes{{
    {Type::boolean, "bool", "BoolStorage"},
    {Type::u8, "uint8", "ByteStorage"},
    {Type::u8, "uint8", "UntypedStorage"},
    {Type::i8, "int8", "CharStorage"},
    {Type::u16, "uint16"},
    {Type::i16, "int16", "ShortStorage"},
    {Type::u32, "uint32"},
    {Type::i32, "int32", "IntStorage"},
    {Type::u64, "uint64"},
    {Type::i64, "int64", "LongStorage"},
    {Type::f16, "float16", "HalfStorage"},
    {Type::bf16, "bfloat16", "BFloat16Storage"},
    {Type::f32, "float32", "FloatStorage"},
    {Type::f64, "float64", "DoubleStorage"},
    {Type::f8e4m3, "float8_e4m3fn"},
    {Type::f8e5m2, "float8_e5m2"},
    {Type::c64, "complex64", "ComplexFloatStorage"},
    {Type::c128, "complex128", "ComplexDoubleStorage"},
}};

/// Without the module, which differs between versions and devices.
std::string_view lastName(const PickleValue& global) {
    const std::string_view name = global.globalName();
    return name.substr(name.rfind('.') + 1);
}

/// Of a dtype or of a storage class.
std::optional<Type> findType(std::string_view name) {
    for (const auto& [type, dtype, storage] : torchTypes) {
        if (!name.empty() && (name == dtype || name == storage)) return type;
    }
    return std::nullopt;
}

Type typeOf(const PickleValue& global) {
    if (const std::optional<Type> type = findType(lastName(global))) return *type;
    throw InputError(fmt::format("a tensor of type {} cannot be shown", quote(lastName(global))));
}

std::int64_t countOf(const PickleValue& value) {
    if (value.kind != Kind::integer || value.integer < 0)
        throwDamaged("PyTorch", "a tensor's length, stride or offset is not a whole number of at least 0");
    return value.integer;
}

std::vector<std::int64_t> countsOf(const PickleValue& tuple) {
    if (tuple.kind != Kind::collection || tuple.items.size() > mostStoredAxes)
        throwDamaged("PyTorch", "a tensor has no valid shape or strides");
    std::vector<std::int64_t> counts;
    for (const PickleValue* item : tuple.items) counts.push_back(countOf(*item));
    return counts;
}

bool isNumpyArray(const PickleValue& value) {
    const std::string_view name = value.callee->globalName();
    return name.starts_with("numpy.") && (name.ends_with(".multiarray._reconstruct") || name.ends_with("._frombuffer"));
}

PickledTensor describeNumpyArray(const PickleValue& value) {
    // The arguments of _frombuffer are the bytes, dtype, shape and order. The other's state is a version, the shape,
    // the dtype, whether it is in Fortran order, and the bytes.
    const bool buffer = lastName(*value.callee) == "_frombuffer";
    const PickleValue& fields = buffer ? *value.arguments : *value.state;
    const PickleValue& dtype = fields[buffer ? 1 : 2];
    const std::string typeString = (*dtype.state)[1].text.substr(0, 1) + (*dtype.arguments)[0].text.substr(0, 16);
    const bool fortranOrder = fields[3].integer != 0 || fields[3].text == "F";
    if (fields[3].text == "K") throw InputError("a pickled NumPy array with permuted axes is not supported");
    return {.array = numpyArray(typeString, countsOf(fields[buffer ? 2 : 1]), fortranOrder),
            .contents = &fields[buffer ? 0 : 4]};
}

/// The whole storage, as one axis.
PickledTensor describeStorage(const PickleValue& value) {
    const std::optional<StorageId> id = StorageId::of(value);
    if (!id) throwDamaged("PyTorch", "a tensor has no storage");
    const PickleValue& fields = *value.arguments;
    // Before PyTorch 0.4 a storage could be a view of another: its key, offset and length.
    const PickleValue& view = fields[5];
    const bool isView = view.kind == Kind::collection;
    return {StoredArray::packed(typeOf(fields[1]), {countOf(isView ? view[2] : fields[4])}), id->key,
            isView ? product({countOf(view[1]), id->elementBytes}) : 0};
}

/// The arguments are the storage, offset, shape, strides, requires_grad, hooks, a dtype if `typed`, and metadata.
PickledTensor describeStrided(const PickleValue& arguments, bool typed) {
    PickledTensor tensor = describeStorage(arguments[0]);
    tensor.array = {typed ? typeOf(arguments[6]) : tensor.array.type, countsOf(arguments[2]), countsOf(arguments[3])};
    if (tensor.array.shape.size() != tensor.array.strides.size())
        throwDamaged("PyTorch", "a tensor does not have one stride for each axis");
    tensor.offset += product({countOf(arguments[1]), sizeOf(tensor.array.type)});

    const std::vector<const PickleValue*>& metadata = arguments[typed ? 7 : 6].entries;
    constexpr std::size_t mostFlags = 8;
    for (std::size_t i = 0; i < std::min(metadata.size(), 2 * mostFlags); i += 2) {
        if (metadata[i]->text == "conj") tensor.conjugated = metadata[i + 1]->integer != 0;
        if (metadata[i]->text == "neg") tensor.negated = metadata[i + 1]->integer != 0;
    }
    if (tensor.negated && !isFloat(tensor.array.type)) throw InputError("a negated view of integers is not supported");
    return tensor;
}

[[noreturn]] void throwUnsupported(std::string_view function) {
    if (function == "_rebuild_qtensor") throw InputError("a quantized tensor cannot be shown; save its dequantize()");
    if (function.starts_with("_rebuild_sparse"))
        throw InputError("a sparse tensor cannot be shown; save its to_dense()");
    if (function == "_mareconstruct") throw InputError("a masked array cannot be shown; save its filled(value)");
    if (function.starts_with("_rebuild_meta")) throw InputError("a meta tensor has no values");
    throw InputError(fmt::format("a tensor that is rebuilt by {} cannot be shown", quote(function)));
}

}  // namespace

std::optional<StorageId> StorageId::of(const PickleValue& value) {
    const PickleValue& fields = *value.arguments;
    if (value.kind != Kind::persistent || fields[0].text != "storage") return std::nullopt;
    // PyTorch writes a number. A long text would be slow to compare for each of its uses.
    if (fields[2].text.size() > 256) throwDamaged("PyTorch", "a storage's key is too long");
    const std::string_view name = lastName(fields[1]);
    const std::optional<Type> type = findType(name);
    const int quantizedBytes = name == "QInt32Storage" ? 4 : name.starts_with('Q') ? 1 : 0;
    return StorageId{fields[2].text, type ? sizeOf(*type) : quantizedBytes};
}

bool isTensor(const PickleValue& value) {
    const std::string_view name = value.callee->globalName();
    return name.starts_with("torch._utils._rebuild_") || name.starts_with("torch._tensor._rebuild_") ||
           name.ends_with("._mareconstruct") || isNumpyArray(value) || StorageId::of(value);
}

PickledTensor PickledTensor::of(const PickleValue& value) {
    if (value.kind == Kind::persistent) return describeStorage(value);

    // Parameters and subclasses wrap a plain tensor. The count ends a cycle.
    constexpr int mostWrappers = 8;
    const PickleValue* wrapped = &value;
    const PickleValue* callee = value.callee;
    const PickleValue* arguments = value.arguments;
    for (int wrappers = 0; wrappers < mostWrappers; ++wrappers) {
        if (isNumpyArray(*wrapped)) return describeNumpyArray(*wrapped);
        const std::string_view function = lastName(*callee);
        if (function.starts_with("_rebuild_parameter") || function.starts_with("_rebuild_device_tensor")) {
            wrapped = &(*arguments)[0];
            callee = wrapped->callee;
            arguments = wrapped->arguments;
        } else if (function.starts_with("_rebuild_from_type")) {
            callee = &(*arguments)[0];
            arguments = &(*arguments)[2];
        } else if (function == "_rebuild_tensor" || function == "_rebuild_tensor_v2" ||
                   function == "_rebuild_tensor_v3") {
            return describeStrided(*arguments, function == "_rebuild_tensor_v3");
        } else {
            throwUnsupported(function);
        }
    }
    throwDamaged("PyTorch", "a tensor wraps itself");
}

std::string pickledBytes(const PickleValue& value) {
    if (value.callee->globalName() != "_codecs.encode") return value.text;

    // Protocol 2 has no opcode for bytes, and writes each as the character of that number.
    const std::string& utf8 = (*value.arguments)[0].text;
    std::string bytes;
    for (std::size_t i = 0; i < utf8.size(); ++i) {
        const auto first = static_cast<std::uint8_t>(utf8[i]);
        bytes += static_cast<char>(first < 0x80 ? first : first << 6 | (utf8[++i] & 0x3f));
    }
    return bytes;
}

}  // namespace cuscope::io
