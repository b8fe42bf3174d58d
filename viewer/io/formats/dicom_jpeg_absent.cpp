#include <cuscope/error.hpp>

#include "viewer/io/formats/dicom_pixels.hpp"

namespace cuscope::io::dicom {

void decodeJpeg(Codec, std::string_view, const Shape&, std::byte*) {
    throw MachineError(
        "this build cannot read JPEG-compressed DICOM files: install GDCM, CharLS and OpenJPEG "
        "(libgdcm-dev, libcharls-dev, libopenjp2-7-dev) and build again");
}

}  // namespace cuscope::io::dicom
