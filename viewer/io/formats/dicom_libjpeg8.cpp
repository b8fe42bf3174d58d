#define CUSCOPE_JPEGLIB_H "gdcmjpeg/8/jpeglib.h"
#include "viewer/io/formats/dicom_libjpeg.hpp"

namespace cuscope::io::dicom {

void decodeJpeg8(std::string_view stream, const FrameTarget& target) { decodeWithLibjpeg(stream, target); }

}  // namespace cuscope::io::dicom
