#define CUSCOPE_LIBJPEG_HEADER "gdcmjpeg/16/jpeglib.h"
#include "viewer/io/formats/dicom_libjpeg.hpp"

namespace cuscope::io::dicom {

void decodeJpeg16(std::string_view stream, const FrameTarget& target) { Libjpeg(stream).decode(target); }

}  // namespace cuscope::io::dicom
