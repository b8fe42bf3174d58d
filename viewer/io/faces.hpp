#pragma once

#include <span>
#include <vector>

#include "viewer/base/part.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Triangles that a reader collects.
class Faces {
public:
    explicit Faces(const ReadOptions& options) : options_(options) {}

    /// A polygon becomes a fan. Indices are kept as they are, since whoever draws a face checks it.
    void add(std::span<const std::int64_t> corners);

    /// Points with no faces stay a cloud.
    Part attachTo(Part points);

private:
    const ReadOptions& options_;
    std::vector<std::int32_t> indices_;
};

}  // namespace cuscope::io
