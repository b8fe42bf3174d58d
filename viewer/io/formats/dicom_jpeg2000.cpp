#include <cuscope/error.hpp>

#include <openjpeg.h>

#include <array>
#include <memory>
#include <new>
#include <span>
#include <sstream>
#include <string>
#include <utility>

#include "viewer/io/formats/dicom_jpeg.hpp"

namespace cuscope::io::dicom {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// What OpenJPEG calls back into.
struct Session {
    std::string_view bytes;
    std::size_t position = 0;
    std::array<char, 200> firstError{};

    static OPJ_SIZE_T read(void* destination, OPJ_SIZE_T count, void* data) {
        auto& self = *static_cast<Session*>(data);
        const std::size_t got = self.bytes.copy(static_cast<char*>(destination), count, self.position);
        self.position += got;
        return got > 0 ? got : static_cast<OPJ_SIZE_T>(-1);
    }

    static OPJ_BOOL seek(OPJ_OFF_T position, void* data) {
        auto& self = *static_cast<Session*>(data);
        if (position < 0 || position > std::ssize(self.bytes)) return OPJ_FALSE;
        self.position = static_cast<std::size_t>(position);
        return OPJ_TRUE;
    }

    static OPJ_OFF_T skip(OPJ_OFF_T count, void* data) {
        return seek(static_cast<OPJ_OFF_T>(static_cast<Session*>(data)->position) + count, data) != 0 ? count : -1;
    }

    static void noteError(const char* message, void* data) {
        auto& error = static_cast<Session*>(data)->firstError;
        if (error.front() == '\0') std::string_view(message).copy(error.data(), error.size() - 1);
    }

    void check(OPJ_BOOL succeeded) const {
        if (succeeded == 0) throwUndecodable(firstError.data());
    }
};

/// While it reads the header, the library allocates kilobytes for each channel of each tile that the SIZ segment
/// claims.
void checkTiles(std::string_view stream, const FrameTarget& target) {
    constexpr std::int64_t leastTileBytes = 14;  // Its SOT and SOD markers.
    std::stringbuf segment(std::string(stream.substr(0, 42)), std::ios::in);
    Input input(segment);
    const auto pairAt = [&](std::int64_t place) {
        input.seek(place);
        return Extent{input.big(4), input.big(4)};
    };
    const Extent end = pairAt(8);
    const Extent tile = pairAt(24);
    const Extent start = pairAt(32);
    if (tile.x == 0 || tile.y == 0) throwUndecodable("its tiles are empty");
    if (std::cmp_not_equal(input.big(2), target.shape.channels)) throwUndecodable("its channels are unlike its header");
    if (product({ceilDiv(end.x - start.x, tile.x), ceilDiv(end.y - start.y, tile.y), leastTileBytes}) >
        std::ssize(stream)) {
        throwUndecodable("it is too short for its tiles");
    }
}

void checkMatches(const opj_image_t& image, const FrameTarget& target) {
    for (const opj_image_comp_t& channel : std::span(image.comps, image.numcomps)) {
        if (channel.dx != 1 || channel.dy != 1) throw InputError("subsampled JPEG 2000 is not supported");
        target.checkMatches({channel.w, channel.h}, image.numcomps, channel.prec);
    }
}

}  // namespace

void decodeJpeg2000(std::string_view stream, const FrameTarget& target) {
    checkTiles(stream, target);
    Session session{stream};
    const Owned<opj_stream_t> source(opj_stream_create(1 << 16, OPJ_TRUE), opj_stream_destroy);
    const Owned<opj_codec_t> decoder(opj_create_decompress(OPJ_CODEC_J2K), opj_destroy_codec);
    if (!source || !decoder) throw std::bad_alloc();
    opj_stream_set_user_data(source.get(), &session, nullptr);
    opj_stream_set_user_data_length(source.get(), stream.size());
    opj_stream_set_read_function(source.get(), Session::read);
    opj_stream_set_seek_function(source.get(), Session::seek);
    opj_stream_set_skip_function(source.get(), Session::skip);
    opj_set_error_handler(decoder.get(), Session::noteError, &session);

    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    session.check(opj_setup_decoder(decoder.get(), &parameters));
    opj_image_t* header = nullptr;
    const OPJ_BOOL hasHeader = opj_read_header(source.get(), decoder.get(), &header);
    const Owned<opj_image_t> image(header, opj_image_destroy);
    session.check(hasHeader);
    checkMatches(*image, target);

    session.check(opj_decode(decoder.get(), source.get(), image.get()));
    for (int c = 0; c < target.shape.channels; ++c) {
        if (image->comps[c].data == nullptr) throwUndecodable("a channel is missing");
        target.store(image->comps[c].data, target.shape.size.count(), c, target.shape.channels);
    }
}

}  // namespace cuscope::io::dicom
