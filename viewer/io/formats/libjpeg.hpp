#pragma once

// The system has one build of libjpeg and GDCM has three, and their headers give the same names to different things.
// So this is compiled once for each, in a file that first defines CUSCOPE_JPEGLIB_H and CUSCOPE_JERROR_H.

#include <array>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <new>
#include <string_view>

#include "viewer/io/input.hpp"

extern "C" {
#include CUSCOPE_JPEGLIB_H
#include CUSCOPE_JERROR_H
}

namespace cuscope::io {
namespace {

/// A decoder of one stream, with exceptions in place of the library's messages.
class Libjpeg {
public:
    using Thrower = void (*)(std::string_view cause);

    /// The stream is `start` and then, unless it is null, what is left of `rest`.
    Libjpeg(std::string_view start, Input* rest, Thrower throwFailure) : rest_(rest), throwFailure_(throwFailure) {
        decoder_.client_data = this;
        decoder_.err = jpeg_std_error(&errors_);
        errors_.error_exit = fail;
        errors_.emit_message = failIfDataIsLost;
        progress_.progress_monitor = limitScans;
        source_.next_input_byte = reinterpret_cast<const JOCTET*>(start.data());
        source_.bytes_in_buffer = start.size();
        source_.init_source = source_.term_source = [](j_decompress_ptr) {};
        source_.fill_input_buffer = refill;
        source_.skip_input_data = skip;
        source_.resync_to_restart = jpeg_resync_to_restart;
    }
    Libjpeg(const Libjpeg&) = delete;
    Libjpeg& operator=(const Libjpeg&) = delete;
    ~Libjpeg() { jpeg_destroy_decompress(&decoder_); }

    /// For a stream that has no end marker. Its coded data must then end where the stream does.
    void supplyEndMarker() { end_ = End::missing; }

    /// Calls `prepare(decoder)` after the header, and then `store(y, samples)` for each row. The library fails by a
    /// long jump to here, so nothing below may need a destructor.
    template <class Prepare, class Store>
    void decode(Prepare prepare, Store store) {
        if (setjmp(failure_) != 0) {
            if (errors_.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
            return throwFailure_(message_.data());
        }
        jpeg_create_decompress(&decoder_);
        decoder_.src = &source_;
        decoder_.progress = &progress_;
        jpeg_read_header(&decoder_, TRUE);
        prepare(decoder_);
        jpeg_start_decompress(&decoder_);

        const JDIMENSION width = decoder_.output_width * decoder_.output_components;
        JSAMPARRAY row = decoder_.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder_), JPOOL_IMAGE, width, 1);
        for (std::int64_t y = 0; y < decoder_.output_height; ++y) {
            jpeg_read_scanlines(&decoder_, row, 1);
            store(y, *row);
        }
        if (end_ != End::stored) jpeg_finish_decompress(&decoder_);
    }

private:
    enum class End { stored, missing, supplied };

    [[noreturn]] static void fail(j_common_ptr decoder) {
        auto& self = *static_cast<Libjpeg*>(decoder->client_data);
        decoder->err->format_message(decoder, self.message_.data());
        std::longjmp(self.failure_, 1);
    }

    [[noreturn]] void failWith(const char* cause) {
        std::snprintf(message_.data(), message_.size(), "%s", cause);
        std::longjmp(failure_, 1);
    }

    /// After these warnings the library would make up samples. The others are oddities that devices do write.
    static void failIfDataIsLost(j_common_ptr decoder, int) {
        const int code = decoder->err->msg_code;
        if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) fail(decoder);
        // The zeros that fill an unfinished download decode too, but some are left over.
        const End end = static_cast<Libjpeg*>(decoder->client_data)->end_;
        if (code == JWRN_EXTRANEOUS_DATA && end == End::supplied) fail(decoder);
    }

    /// A progressive scan of a few bytes can take a pass over the whole picture.
    static void limitScans(j_common_ptr decoder) {
        auto& self = *static_cast<Libjpeg*>(decoder->client_data);
        if (self.decoder_.input_scan_number > 100) self.failWith("it has over 100 scans");
    }

    static boolean refill(j_decompress_ptr decoder) {
        auto& self = *static_cast<Libjpeg*>(decoder->client_data);
        self.source_.next_input_byte = self.buffer_.data();
        self.source_.bytes_in_buffer =
            self.rest_ != nullptr ? self.rest_->readSome(self.buffer_.data(), std::ssize(self.buffer_)) : 0;
        if (self.source_.bytes_in_buffer == 0 && self.end_ == End::missing) {
            self.end_ = End::supplied;
            self.buffer_ = {0xff, JPEG_EOI};
            self.source_.bytes_in_buffer = 2;
        }
        if (self.source_.bytes_in_buffer == 0) self.failWith("it is truncated");
        return TRUE;
    }

    static void skip(j_decompress_ptr decoder, long count) {
        if (count <= 0) return;
        auto left = static_cast<std::size_t>(count);
        for (; left > decoder->src->bytes_in_buffer; refill(decoder)) left -= decoder->src->bytes_in_buffer;
        decoder->src->next_input_byte += left;
        decoder->src->bytes_in_buffer -= left;
    }

    Input* rest_;
    Thrower throwFailure_;
    End end_ = End::stored;
    jpeg_decompress_struct decoder_{};
    jpeg_error_mgr errors_{};
    jpeg_progress_mgr progress_{};
    jpeg_source_mgr source_{};
    std::jmp_buf failure_{};
    std::array<char, JMSG_LENGTH_MAX> message_{};
    std::array<JOCTET, 1 << 14> buffer_{};
};

}  // namespace
}  // namespace cuscope::io
