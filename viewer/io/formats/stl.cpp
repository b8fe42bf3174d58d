// STL, as text or binary. It lists the corners of each triangle, and those that are in one place become one vertex.
#include <unordered_map>
#include <utility>

#include "viewer/io/faces.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/records.hpp"

namespace cuscope::io {
namespace {

constexpr std::int64_t titleBytes = 80;
constexpr std::int64_t triangleBytes = 50;

using Corner = std::array<float, 3>;

class Welder {
public:
    explicit Welder(const ReadOptions& options) : options_(options), faces_(options) {}

    void add(Corner corner) {
        for (float& coordinate : corner) coordinate += 0.f;  // Minus zero becomes zero.
        const auto [known, isNew] = indices_.try_emplace(std::bit_cast<Bytes>(corner), std::ssize(vertices_));
        if (isNew) vertices_.push_back(corner);
        polygon_.push_back(known->second);
    }

    void endFace() { faces_.add(std::exchange(polygon_, {})); }

    Part finish() {
        Cloud cloud(leadingCoordinates(Type::f32, 3), std::ssize(vertices_), options_);
        for (std::int64_t point = 0; point < cloud.points(); ++point) {
            for (int axis = 0; axis < 3; ++axis) cloud.set(point, static_cast<Role>(axis), vertices_[point][axis]);
        }
        return faces_.attachTo(cloud.finish("STL"));
    }

private:
    using Bytes = std::array<char, sizeof(Corner)>;
    struct Hash {
        std::size_t operator()(const Bytes& bytes) const {
            return std::hash<std::string_view>()({bytes.data(), bytes.size()});
        }
    };

    const ReadOptions& options_;
    Faces faces_;
    std::vector<Corner> vertices_;
    std::unordered_map<Bytes, std::int64_t, Hash> indices_;
    Index polygon_;
};

void readBinary(Input& input, Welder& welder) {
    input.seek(titleBytes);
    const std::int64_t count = input.little(4);
    checkBinaryCount({{{.type = Type::u8, .count = triangleBytes}}, count}, "triangle", input);
    const auto readCorner = [&] {
        Corner corner{};
        for (float& coordinate : corner) coordinate = std::bit_cast<float>(input.little(4));
        return corner;
    };
    for (std::int64_t i = 0; i < count; ++i) {
        readCorner();  // The normal.
        for (int k = 0; k < 3; ++k) welder.add(readCorner());
        welder.endFace();
        input.little(2);
    }
}

void readText(Input& input, Welder& welder) {
    TextLines lines(input, "STL");
    bool hasEnded = false;
    while (const std::optional<std::string_view> line = lines.next()) {
        const std::vector<std::string_view> words = split(*line);
        const std::string keyword = lowerCase(words.front());
        hasEnded =
            keyword.starts_with("end") ? keyword != "endloop" && keyword != "endfacet" : hasEnded && keyword != "facet";
        if (keyword == "endloop") welder.endFace();
        if (keyword != "vertex") continue;
        Corner corner{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::optional<float> number = words.size() == 4 ? parseNumber<float>(words[axis + 1]) : std::nullopt;
            if (!number) lines.fail("a vertex is three numbers");
            corner[axis] = *number;
        }
        welder.add(corner);
    }
    if (!hasEnded) throwTruncated();
}

}  // namespace

Part readStl(Input& input, const ReadOptions& options) {
    // Many binary files begin with "solid" too, but a count of triangles has a zero in it.
    const std::string head = lowerCase(input.text(std::min(input.size(), 2 * titleBytes)));
    const bool isText = head.find("solid") != std::string::npos && head.find('\0') == std::string::npos;
    Welder welder(options);
    (isText ? readText : readBinary)(input, welder);
    return welder.finish();
}

}  // namespace cuscope::io
