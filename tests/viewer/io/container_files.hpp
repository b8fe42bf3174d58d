#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Arrays and containers laid out from the formats' specifications, with no code that the readers use.
namespace cuscope::test {

/// `type` and `shape` are Python literals.
std::string npyFile(std::string_view type, std::string_view shape, const std::string& data, bool fortran = false,
                    int version = 1);

struct ZipFile {
    std::vector<std::pair<std::string, std::string>> members;  ///< Names and contents.
    bool deflated = false;
    bool zip64 = false;

    std::string encode() const;
};

std::string safetensorsFile(const std::string& json, const std::string& data);

}  // namespace cuscope::test
