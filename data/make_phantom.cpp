#include "data/make_phantom.hpp"

#include <zlib.h>

#include <fstream>
#include <string>
#include <vector>

#include "data/phantom.hpp"

namespace {

using cuscope::Phantom;

constexpr int width = 112;
constexpr int height = 112;
constexpr int depth = 80;

template <class T>
void writeNrrd(const std::filesystem::path& path, const std::string& fields, const std::vector<T>& voxels) {
    std::ofstream(path, std::ios::binary)
        << "NRRD0004\ndimension: 3\nsizes: " << width << ' ' << height << ' ' << depth
        << "\nspace: left-posterior-superior\nspace directions: (3,0,0) (0,3,0) (0,0,4)\nspace origin: (0,0,0)\n"
        << "endian: little\nencoding: gzip\n"
        << fields << '\n';
    gzFile file = gzopen(path.string().c_str(), "ab9");
    const bool written = file != nullptr && gzfwrite(voxels.data(), sizeof(T), voxels.size(), file) == voxels.size();
    if (gzclose(file) != Z_OK || !written) throw std::runtime_error("cannot write " + path.string());
}

float coordinate(int index, int count) { return static_cast<float>(2 * index + 1) / static_cast<float>(count) - 1; }

}  // namespace

void writePhantom(const std::filesystem::path& folder) {
    std::vector<std::int16_t> scan;
    std::vector<std::uint8_t> labels;
    for (int i = 0; i < width * height * depth; ++i) {
        const cuscope::Vec3 p{coordinate(i % width, width), coordinate(i / width % height, height),
                              coordinate(i / width / height, depth)};
        const Phantom::Tissue tissue = Phantom::at(p, 0.035f);
        scan.push_back(static_cast<std::int16_t>(std::lround(tissue.hounsfield)));
        labels.push_back(tissue.label);
    }
    std::string segments = "type: uint8\n";
    for (std::size_t id = 1; id < std::size(Phantom::labelNames); ++id) {
        const std::string key = "Segment" + std::to_string(id - 1);
        segments.append(key).append("_Name:=").append(Phantom::labelNames[id]).append("\n");
        segments.append(key).append("_LabelValue:=").append(std::to_string(id)).append("\n");
    }
    writeNrrd(folder / "phantom.nrrd", "type: int16\n", scan);
    writeNrrd(folder / "phantom_labels.nrrd", segments, labels);
}
