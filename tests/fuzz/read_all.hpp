#pragma once

#include <vector>

#include "kernels/src/tensor_kernels.hpp"
#include "viewer/base/part.hpp"

namespace cuscope::test {

/// Reads every element of a part and of its attachments, so that a sanitizer sees any that lies outside its memory.
inline void readAll(const Part& part) {
    std::vector<double> packed(packedBytes(part.tensor) / sizeof(double) + 1);
    if (elementCount(part.tensor) > 0) pack(part.tensor, packed.data(), nullptr);
    for (const auto& [name, member] : attachments) {
        if (part.*member) readAll(*(part.*member));
    }
}

}  // namespace cuscope::test
