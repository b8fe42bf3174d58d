// Seeded random shapes, strides, axes and positions, held against plain indexing.
#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"
#include "tests/viewer/live/fed_session.hpp"
#include "viewer/session/offscreen.hpp"

namespace cuscope::test {
namespace {

/// Up to eight axes in any order: h and w, sometimes d and c, and index axes.
struct RandomAxes {
    explicit RandomAxes(std::mt19937& random) {
        for (const char letter : std::string_view("dcijkl")) {
            if (random() % 2 == 0) letters += letter;
        }
        std::shuffle(letters.begin(), letters.end(), random);
        for (const char letter : letters) {
            const bool isInSpace = letter == 'h' || letter == 'w' || letter == 'd';
            shape.push_back(static_cast<std::int64_t>(isInSpace ? 2 + random() % 5 : 1 + random() % 4));
            position.push_back(letter == 'd' ? shape.back() / 2 : static_cast<std::int64_t>(random() % shape.back()));
            if (!isInSpace && letter != 'c') index.push_back(position.back());
        }
    }

    std::int64_t length(char letter) const {
        return letters.find(letter) < shape.size() ? shape[letters.find(letter)] : 1;
    }

    /// In C order, of one sample of the picture.
    std::int64_t positionOf(std::int64_t x, std::int64_t y, std::int64_t channel) const {
        std::int64_t flat = 0;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            const char letter = letters[axis];
            flat = flat * shape[axis] + (letter == 'w'   ? x
                                         : letter == 'h' ? y
                                         : letter == 'c' ? channel
                                                         : position[axis]);
        }
        return flat;
    }

    std::string letters = "hw";
    Index shape;
    Index position;  ///< A volume opens at its middle slice.
    Index index;
};

TEST_CASE("the picture of a tensor of any type, strides and axes has the elements that plain indexing finds") {
    const unsigned seed = GENERATE(range(0U, 120U));
    std::mt19937 random(seed);
    const RandomAxes axes(random);
    const RandomTensor given(realTypeOf(allTypes[seed % allTypes.size()]), axes.shape, seed);
    CAPTURE(seed, axes.letters, axes.shape, given.tensor.strides, axes.index);

    SourceOptions options;
    options.axes = axes.letters;
    options.index = axes.index;
    Part part = live::readFrame("any", given.tensor, options).part;
    part.storage = given.array.storage;
    FedSession fed;
    fed.session.firstViews = false;
    fed.post("any", viewer::arrived(viewer::prepare(part, backend()), viewer::Stamp{}));
    fed.receive();
    viewer::fitCanvas(fed.session, std::nullopt);
    fed.session.prepare({});
    const Array values = engine().values(fed.play().values().value(), fed.session.stream);
    const Array picture = engine().probe(values.view, fed.session.stream);

    REQUIRE(picture.view.size == Extent{axes.length('w'), axes.length('h')});
    REQUIRE(picture.view.channels == axes.length('c'));
    std::vector<float> expected;
    for (std::int64_t y = 0; y < axes.length('h'); ++y) {
        for (std::int64_t x = 0; x < axes.length('w'); ++x) {
            for (std::int64_t channel = 0; channel < axes.length('c'); ++channel)
                expected.push_back(static_cast<float>(given.values[axes.positionOf(x, y, channel)]));
        }
    }
    const auto* first = static_cast<const float*>(picture.view.data);
    CHECK(std::vector(first, first + expected.size()) == expected);
}

}  // namespace
}  // namespace cuscope::test
