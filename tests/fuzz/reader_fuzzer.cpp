// Reads its input as a file with the name in CUSCOPE_FUZZ_NAME, and then both ends of the samples that the reader
// claims to have.
#include <cuscope/error.hpp>

#include <cstdlib>

#include "interop/src/view_rules.hpp"
#include "viewer/io/read_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cuscope;
    static const char* name = std::getenv("CUSCOPE_FUZZ_NAME");
    io::Decoded decoded;
    try {
        decoded = io::readBytes({reinterpret_cast<const char*>(data), size}, name != nullptr ? name : "",
                                {.sizeLimit = 1 << 20});
    } catch (const Error&) {
        return 0;
    }
    const ByteSpan span = byteSpan(decoded.view, decoded.items, decoded.itemStride);
    if (span.size == 0) return 0;
    validate(decoded.view);
    const volatile char* first = static_cast<const char*>(decoded.view.data) + span.offset;
    for (const std::int64_t end : {std::int64_t{0}, span.size - 1}) [[maybe_unused]] const char sample = first[end];
    return 0;
}
