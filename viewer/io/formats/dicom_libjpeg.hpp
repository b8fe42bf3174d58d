#pragma once

// GDCM has three builds of libjpeg, for samples of up to 8, 12 and 16 bits, and their headers give the same names to
// different things. So this is compiled once for each, in a file that first defines CUSCOPE_LIBJPEG_HEADER.

#include <array>
#include <csetjmp>
#include <cstdio>
#include <string_view>

#include "viewer/io/formats/dicom_jpeg.hpp"

extern "C" {
#include CUSCOPE_LIBJPEG_HEADER
#include <gdcmjpeg/jerror.h>
}

namespace cuscope::io::dicom {
namespace {

class Libjpeg {
public:
    explicit Libjpeg(std::string_view stream) {
        decoder_.client_data = this;
        decoder_.err = jpeg_std_error(&errors_);
        errors_.error_exit = fail;
        errors_.emit_message = failIfDataIsLost;
        source_.next_input_byte = reinterpret_cast<const JOCTET*>(stream.data());
        source_.bytes_in_buffer = stream.size();
        source_.init_source = source_.term_source = [](j_decompress_ptr) {};
        source_.fill_input_buffer = runOut;
        source_.skip_input_data = skip;
        source_.resync_to_restart = jpeg_resync_to_restart;
    }
    Libjpeg(const Libjpeg&) = delete;
    Libjpeg& operator=(const Libjpeg&) = delete;
    ~Libjpeg() { jpeg_destroy_decompress(&decoder_); }

    /// The library fails by a long jump to here, so nothing below may need a destructor.
    void decode(const FrameTarget& target) {
        if (setjmp(failure_) != 0) throwUndecodable(message_.data());
        jpeg_create_decompress(&decoder_);
        decoder_.src = &source_;
        jpeg_read_header(&decoder_, TRUE);
        target.checkMatches({decoder_.image_width, decoder_.image_height}, decoder_.num_components,
                            decoder_.data_precision);
        decoder_.jpeg_color_space = decoder_.out_color_space = JCS_UNKNOWN;
        jpeg_start_decompress(&decoder_);

        const JDIMENSION width = decoder_.output_width * decoder_.output_components;
        JSAMPARRAY row = decoder_.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder_), JPOOL_IMAGE, width, 1);
        for (std::int64_t y = 0; y < target.shape.size.y; ++y) {
            jpeg_read_scanlines(&decoder_, row, 1);
            target.store(*row, width, y * width, 1);
        }
    }

private:
    [[noreturn]] static void fail(j_common_ptr decoder) {
        auto& self = *static_cast<Libjpeg*>(decoder->client_data);
        decoder->err->format_message(decoder, self.message_.data());
        std::longjmp(self.failure_, 1);
    }

    /// After these warnings the library would make up samples. The others are oddities that scanners do write.
    static void failIfDataIsLost(j_common_ptr decoder, int) {
        const int code = decoder->err->msg_code;
        if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) fail(decoder);
    }

    static boolean runOut(j_decompress_ptr decoder) {
        decoder->err->msg_code = JERR_INPUT_EOF;
        fail(reinterpret_cast<j_common_ptr>(decoder));
    }

    static void skip(j_decompress_ptr decoder, long count) {
        if (count <= 0) return;
        if (static_cast<std::size_t>(count) > decoder->src->bytes_in_buffer) runOut(decoder);
        decoder->src->next_input_byte += count;
        decoder->src->bytes_in_buffer -= count;
    }

    jpeg_decompress_struct decoder_{};
    jpeg_error_mgr errors_{};
    jpeg_source_mgr source_{};
    std::jmp_buf failure_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
};

}  // namespace
}  // namespace cuscope::io::dicom
