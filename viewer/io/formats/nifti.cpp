#include <cuscope/error.hpp>

#include <fmt/format.h>
#include <nifti2_io.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <system_error>
#include <type_traits>

#include "interop/src/element.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/geometry.hpp"
#include "viewer/io/grid.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/rescale.hpp"
#include "viewer/io/unpacker.hpp"

// The NIfTI library gives the headers' layout and arithmetic. Its file functions print to stderr, so they are not used.
namespace cuscope::io {
namespace {

namespace fs = std::filesystem;
using Role = GridAxis::Role;

constexpr std::string_view format = "NIfTI";
constexpr std::endian foreignOrder =
    std::endian::native == std::endian::little ? std::endian::big : std::endian::little;

struct Element {
    int code;
    Type type;
    int colours = 1;
};

/// What either version of the header says.
struct Header {
    std::string_view name;
    Element element;
    Grid grid;
    std::endian order = std::endian::native;
    bool detached = false;
    std::int64_t offset = 0;  ///< Of the samples, in their file.
    Rescale rescale;
    bool alpha = false;
    std::optional<Orientation> orientation;
    std::string_view note;
};

Element elementOf(int code) {
    constexpr std::array<Element, 14> elements{{
        {NIFTI_TYPE_UINT8, Type::u8},
        {NIFTI_TYPE_INT8, Type::i8},
        {NIFTI_TYPE_UINT16, Type::u16},
        {NIFTI_TYPE_INT16, Type::i16},
        {NIFTI_TYPE_UINT32, Type::u32},
        {NIFTI_TYPE_INT32, Type::i32},
        {NIFTI_TYPE_UINT64, Type::u64},
        {NIFTI_TYPE_INT64, Type::i64},
        {NIFTI_TYPE_FLOAT32, Type::f32},
        {NIFTI_TYPE_FLOAT64, Type::f64},
        {NIFTI_TYPE_COMPLEX64, Type::c64},
        {NIFTI_TYPE_COMPLEX128, Type::c128},
        {NIFTI_TYPE_RGB24, Type::u8, 3},
        {NIFTI_TYPE_RGBA32, Type::u8, 4},
    }};
    for (const Element& element : elements) {
        if (element.code == code) return element;
    }
    throw InputError(fmt::format("NIfTI data type {} ({}) is not supported", code, nifti_datatype_string(code)));
}

double millimetresIn(int units) {
    return XYZT_TO_SPACE(units) == NIFTI_UNITS_METER ? 1e3 : XYZT_TO_SPACE(units) == NIFTI_UNITS_MICRON ? 1e-3 : 1;
}

/// The columns of the matrix from voxel indices to RAS: the sform, or else the qform.
template <class Stored>
std::optional<std::array<Vector, 4>> affineOf(const Stored& stored) {
    if (stored.sform_code <= 0 && stored.qform_code <= 0) return std::nullopt;
    const auto [q] = nifti_quatern_to_dmat44(stored.quatern_b, stored.quatern_c, stored.quatern_d, stored.qoffset_x,
                                             stored.qoffset_y, stored.qoffset_z, 1, 1, 1, stored.pixdim[0]);
    std::array<Vector, 4> columns;
    for (int i = 0; i < 4; ++i) {
        columns[i] = stored.sform_code > 0 ? Vector{stored.srow_x[i], stored.srow_y[i], stored.srow_z[i]}
                                           : Vector{q[0][i], q[1][i], q[2][i]};
    }
    return columns;
}

template <class Stored>
Grid gridOf(const Stored& stored, int colours, double unit) {
    const std::int64_t rank = stored.dim[0];
    if (rank < 1 || rank > 7) throwDamaged(format, fmt::format("it claims {} dimensions", rank));
    Grid grid{{colours, Role::components}};
    for (int i = 1; i <= rank; ++i) {
        // Some writers leave the axes that they do not use at zero.
        const std::int64_t length = i > 3 && stored.dim[i] == 0 ? 1 : stored.dim[i];
        grid.push_back({length,
                        i <= 3   ? Role::space
                        : i == 4 ? Role::time
                                 : Role::components,
                        stored.pixdim[i] * unit});
    }
    return grid;
}

/// The sform has a spacing of its own, which stands in for a missing one.
void compareSpacing(Header& header, const Vector& sform, double unit) {
    for (std::size_t i = 1; i < std::min<std::size_t>(header.grid.size(), 4); ++i) {
        GridAxis& axis = header.grid[i];
        const double placed = sform[i - 1] * unit;
        axis.spacing = usableSpacing(axis.spacing, placed);
        if (axis.length > 1 && std::abs(axis.spacing - placed) > 0.01 * placed) {
            header.note = "its sform and its pixdim give different spacings, and pixdim's is used";
        }
    }
}

/// Reads the rest of a header whose first field has been read.
template <class Stored>
Header readVersion(Unpacker& unpacker, std::endian order) {
    constexpr int version = std::is_same_v<Stored, nifti_1_header> ? 1 : 2;
    Stored stored{};
    unpacker.read(reinterpret_cast<char*>(&stored) + sizeof stored.sizeof_hdr,
                  sizeof stored - sizeof stored.sizeof_hdr);
    if (order != std::endian::native) swap_nifti_header(&stored, version);

    // Analyze 7.5 has no magic, and other fields where NIfTI has its units and transforms.
    const bool analyze = NIFTI_VERSION(stored) == 0;
    const double unit = analyze ? 1 : millimetresIn(stored.xyzt_units);
    Header header{.name = analyze        ? "Analyze"
                          : version == 1 ? "NIfTI-1"
                                         : "NIfTI-2",
                  .element = elementOf(stored.datatype),
                  .order = order,
                  .detached = analyze || !NIFTI_ONEFILE(stored)};
    header.grid = gridOf(stored, header.element.colours, unit);
    header.alpha = header.element.colours == 4 || (!analyze && stored.intent_code == NIFTI_INTENT_RGBA_VECTOR);

    const auto offset = static_cast<double>(stored.vox_offset);
    if (!(offset >= 0 && offset < 0x1p53)) throwDamaged(format, fmt::format("its samples start at byte {}", offset));
    constexpr std::int64_t earliest = sizeof stored + sizeof(nifti1_extender);
    header.offset = std::max(static_cast<std::int64_t>(offset), header.detached ? 0 : earliest);

    if (std::isfinite(stored.scl_slope) && stored.scl_slope != 0 && header.element.colours == 1) {
        header.rescale = {stored.scl_slope, std::isfinite(stored.scl_inter) ? stored.scl_inter : 0};
    }
    if (const auto affine = analyze ? std::nullopt : affineOf(stored)) {
        const auto& [x, y, z, origin] = *affine;
        header.orientation = orient({x, y, z}, scaled(origin, unit), fromRas);
        if (stored.sform_code > 0 && header.orientation)
            compareSpacing(header, Vector{norm(x), norm(y), norm(z)}, unit);
    }
    return header;
}

Header readHeader(Unpacker& unpacker) {
    std::uint32_t size = 0;
    unpacker.read(&size, sizeof size);
    for (const std::endian order : {std::endian::native, foreignOrder}) {
        if (size == sizeof(nifti_1_header)) return readVersion<nifti_1_header>(unpacker, order);
        if (size == sizeof(nifti_2_header)) return readVersion<nifti_2_header>(unpacker, order);
        nifti_swap_4bytes(1, &size);
    }
    throw InputError("unknown format: it is gzip, but does not hold NIfTI; unpack it first");
}

Compression compressionOf(Input& input) {
    const bool gzip = input.size() >= 2 && input.text(2) == "\x1f\x8b";
    input.seek(0);
    return gzip ? Compression::zlib : Compression::none;
}

fs::path withoutGz(const fs::path& path) {
    return extensionOf(path) == ".gz" ? fs::path(path).replace_extension() : path;
}

/// The other file of a pair, if it is there: `extensions` are its spellings.
std::optional<fs::path> partnerOf(const fs::path& path, std::initializer_list<const char*> extensions) {
    for (const char* extension : extensions) {
        fs::path partner = withoutGz(path).replace_extension(extension);
        if (std::error_code ignored; fs::exists(partner, ignored)) return partner;
    }
    return std::nullopt;
}

/// A complex sample counts as two real ones, since the slope and the intercept apply to both.
SampleRun readSamples(const Header& header, Unpacker& unpacker, const ReadOptions& options) {
    const Type type = header.element.type;
    SampleRun samples{realTypeOf(type), product({sampleCount(header.grid), isComplex(type) ? 2 : 1})};
    const std::int64_t bytes = product({samples.count, sizeOf(samples.type)});
    checkSizeLimit(bytes, options);
    unpacker.skip(header.offset - unpacker.position());
    unpacker.checkHolds(bytes);
    samples.data = allocate(bytes);
    unpacker.read(samples.data.get(), bytes);
    unpacker.finish();
    toNativeOrder(samples.data.get(), bytes, samples.type, header.order);
    return samples;
}

fs::path dataFileFor(const fs::path& headerPath) {
    return partnerOf(headerPath, {".img", ".IMG", ".img.gz", ".IMG.GZ"})
        .value_or(withoutGz(headerPath).replace_extension(".img"));
}

SampleRun readDetachedSamples(const Header& header, const fs::path& headerPath, const ReadOptions& options) {
    const fs::path path = dataFileFor(headerPath);
    SampleRun samples{};
    withFile("data file", path, [&](Input& input) {
        // Samples can start with any bytes, so only the name tells.
        Unpacker unpacker(input, extensionOf(path) == ".gz" ? Compression::zlib : Compression::none, options);
        samples = readSamples(header, unpacker, options);
    });
    return samples;
}

}  // namespace

fs::path niftiHeaderFor(const fs::path& path) {
    if (extensionOf(withoutGz(path)) != ".img") return path;
    return partnerOf(path, {".hdr", ".HDR", ".hdr.gz", ".HDR.GZ"}).value_or(path);
}

std::vector<fs::path> niftiDataFiles(Input& input) {
    const ReadOptions options;
    Unpacker unpacker(input, compressionOf(input), options);
    if (!readHeader(unpacker).detached) return {};
    return {dataFileFor(input.path())};
}

Part readNifti(Input& input, const ReadOptions& options) {
    Unpacker unpacker(input, compressionOf(input), options);
    const Header header = readHeader(unpacker);
    const SampleRun samples = rescaled(
        header.detached ? readDetachedSamples(header, input.path(), options) : readSamples(header, unpacker, options),
        {&header.rescale, 1}, options);

    const Type type = isComplex(header.element.type) ? header.element.type : samples.type;
    Part part = arrange(header.grid, type, samples.data, options);
    part.alpha = header.alpha && part.channels() == 4;
    part.orientation = header.orientation;
    part.format = header.name;
    part.note = header.note;
    return part;
}

}  // namespace cuscope::io
