#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/viewer/io/expectations.hpp"
#include "viewer/base/part.hpp"

// Volume files laid out from the formats' specifications, with no code that the readers use.
namespace cuscope::test {

/// `first`, `first + step` and so on.
Samples ramp(int count, double first = 0, double step = 1);

/// The low 16 bits of each.
std::string words(const Samples& samples, bool mostSignificantFirst = false);

std::string gzip(std::string_view data);
std::string zlib(std::string_view data);
std::string bareDeflate(std::string_view data);
std::string bzip2(std::string data);

/// A bare deflate stream of `start` and 3 GiB of `filling` over and over, which then breaks off.
std::string endlessDeflate(std::string_view start = {}, const std::string& filling = std::string(8, '\0'));

/// Checks the three axes and then the origin.
void checkOrientation(const Part& part, const std::array<double, 12>& expected);

/// The texels at this position of the first index axis.
Samples samplesOfItem(const Part& part, int index);

/// A DICOM file with one frame of 2x2 unsigned 16-bit grey, until its elements are changed.
struct DicomFile {
    enum class Syntax { implicitLittle, explicitLittle, explicitBig, deflated };

    explicit DicomFile(const Samples& pixels, Syntax encoding = Syntax::explicitLittle);

    DicomFile& set(std::uint32_t tag, std::string_view representation, const std::string& value);
    DicomFile& setWord(std::uint32_t tag, int value);

    /// Puts an axial slice at this height.
    DicomFile& at(double z);

    /// Replaces the pixels with compressed ones.
    DicomFile& encapsulate(std::string uid, const std::vector<std::string>& fragments);

    std::string element(std::uint32_t tag, std::string_view representation, std::string value) const;
    std::string sequence(std::uint32_t tag, const std::vector<std::string>& items, bool definedLength) const;

    std::string dataSet() const;
    std::string encode() const;

    Syntax syntax;
    std::string syntaxUid;
    std::map<std::uint32_t, std::string> elements;  ///< Encoded.

private:
    std::string number(int width, std::int64_t value) const;
    std::string start(std::uint32_t tag, std::string_view representation, std::int64_t length) const;
};

}  // namespace cuscope::test
