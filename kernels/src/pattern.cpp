// A few elements suggest a pattern, and a count over all that it covers then has to bear it out.
#include "kernels/src/pattern.hpp"

#include <algorithm>
#include <set>

#include "interop/src/text.hpp"

namespace cuscope {
namespace {

/// Fewer wrong elements than this may have anything in common.
constexpr std::int64_t fewestForPattern = 4;

/// How much of an axis is looked at for a period, and the most positions of one period that may be wrong.
constexpr std::int64_t longestLine = 4096;
constexpr std::size_t mostInPeriod = 32;

/// "a, b and c".
std::string listed(const std::vector<std::string>& items) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i)
        text += (i == 0 ? "" : i + 1 < items.size() ? ", " : " and ") + items[i];
    return text;
}

std::string ordinal(std::int64_t number) {
    const std::int64_t digit = number % 100 / 10 == 1 ? 0 : number % 10;
    return concat(number, digit == 1 ? "st" : digit == 2 ? "nd" : digit == 3 ? "rd" : "th");
}

/// "3, 8 to 15 and 31".
std::string runsIn(const std::set<std::int64_t>& numbers) {
    std::vector<std::string> runs;
    for (const std::int64_t first : numbers) {
        if (numbers.contains(first - 1)) continue;
        std::int64_t last = first;
        while (numbers.contains(last + 1)) ++last;
        runs.push_back(last == first ? concat(first) : concat(first, " to ", last));
    }
    return listed(runs);
}

class PatternSearch {
public:
    PatternSearch(const ComparedPair& pair, const Mismatches& found, const std::optional<MatrixAxes>& matrix)
        : pair_(pair),
          found_(found),
          shape_(pair.shape()),
          matrix_(matrix),
          elements_(elementCount(pair.actual)),
          example_(unravel(std::min(found.absolute.position, found.firstNonFinite), shape_)) {}

    /// The right values are in the wrong places.
    std::string misplacement() const {
        if (found_.count < 2 * fewestForPattern) return {};
        std::vector<ComparedPair> guesses = transpositions();
        const std::size_t firstShift = guesses.size();
        const std::vector<Index> shifts = possibleShifts();
        for (const Index& shift : shifts) guesses.push_back(shiftedBy(shift));

        // One element that is wrong now refutes most guesses, and its surroundings refute most of the others.
        std::vector<ComparedPair> examples;
        examples.reserve(guesses.size());
        for (const ComparedPair& guess : guesses) examples.push_back(nearExample(guess, 1));
        const std::vector<bool> isPossible = areFirstElementsClose(examples);
        for (std::size_t i = 0; i < guesses.size(); ++i) {
            if (!isPossible[i] || nearExample(guesses[i], 32).mismatches().count > 0) continue;
            if (guesses[i].mismatches().count > 0) continue;
            if (i < firstShift) return "the result is transposed: one side is row-major, and the other column-major";
            const Index& shift = shifts[i - firstShift];
            if (isWrongInside(shift)) return concat("the result is shifted by one: ", indexing(shift));
        }
        return {};
    }

    /// Where the wrong elements are.
    std::string places() const {
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            if (std::string band = bandOn(axis); !band.empty()) return band;
        }
        if (std::string all = edges(); !all.empty()) return all;
        for (std::size_t axis = shape_.size(); axis-- > 0;) {
            if (std::string period = periodOn(axis); !period.empty()) return period;
        }
        return {};
    }

    /// True if their errors are as small as rounding, and most other elements are as far off for their size. They then
    /// stand out only by being large.
    bool areJustLarge() const {
        const double relative = std::sqrt(found_.sums.errorSquares / found_.sums.expectedSquares);
        if (found_.nonFinite > 0 || !(relative < Spacing<double>::of(Type::bf16).aboveOne)) return false;
        ComparedPair strict = pair_;
        strict.tolerance = {relative / 8, 0, pair_.tolerance.equalNan};
        return 2 * (strict.mismatches().count - found_.count) > elements_ - found_.count;
    }

    /// What they are.
    std::string values() const {
        if (found_.zeros == found_.count) return "all zero";
        const std::optional<double> constant = factor();
        return constant ? concat(*constant, " times what is expected") : "";
    }

private:
    std::int64_t lowest(std::size_t axis) const { return shape_[axis] - found_.fromEnd[axis]; }
    std::int64_t highest(std::size_t axis) const { return found_.fromStart[axis] - 1; }
    bool isOfMatrix(std::size_t axis) const { return matrix_ && (axis == matrix_->rows || axis == matrix_->columns); }

    std::string noun(std::size_t axis, bool isPlural) const {
        const char* one = shape_.size() == 1      ? "element"
                          : !isOfMatrix(axis)     ? "position"
                          : axis == matrix_->rows ? "row"
                                                  : "column";
        return concat(one, isPlural ? "s" : "");
    }
    std::string ofAxis(std::size_t axis) const { return shape_.size() == 1 ? "" : concat(" (axis ", axis, ')'); }
    std::string counted(std::int64_t count, std::size_t axis) const {
        return concat(count > 1 ? concat(count, ' ') : "", noun(axis, count > 1), ofAxis(axis));
    }

    /// True if the wrong elements would fill half of a region of this size, and chance would put them all there less
    /// than once in a million times.
    bool couldPlainlyFill(std::int64_t region) const {
        const double odds =
            static_cast<double>(found_.count) * std::log(static_cast<double>(elements_) / static_cast<double>(region));
        return found_.count <= region && 2 * found_.count >= region && odds >= std::log(1e6);
    }

    /// The parts do not overlap.
    bool plainlyFill(const std::vector<ComparedPair>& parts) const {
        std::int64_t region = 0;
        for (const ComparedPair& part : parts) region += elementCount(part.actual);
        if (!couldPlainlyFill(region)) return false;
        std::int64_t wrong = 0;
        for (const ComparedPair& part : parts) wrong += part.mismatches().count;
        return wrong == found_.count;
    }

    std::string bandOn(std::size_t axis) const {
        const std::int64_t width = highest(axis) - lowest(axis) + 1;
        const bool isFirst = lowest(axis) == 0;
        const bool isLast = highest(axis) == shape_[axis] - 1;
        if (4 * width > 3 * shape_[axis] || !couldPlainlyFill(elements_ / shape_[axis] * width)) return {};
        // With gaps in it, it may be the start of a period.
        if (!periodOn(axis).empty()) return {};
        const std::string band = isFirst || isLast
                                     ? concat(isFirst ? "the first " : "the last ", counted(width, axis))
                                     : concat(noun(axis, width > 1), ' ', lowest(axis),
                                              width > 1 ? concat(" to ", highest(axis)) : "", ofAxis(axis));
        return concat("only ", band, width > 1 ? " are" : " is", " wrong");
    }

    /// How many positions at the start and at the end of one axis are wrong, in the middle of the matrix's other axis.
    std::array<std::int64_t, 2> marginsOn(std::size_t axis, std::size_t other) const {
        const ComparedPair middle =
            pair_.around(other, shape_[other] / 2, std::clamp<std::int64_t>(shape_[other] / 8, 1, 16));
        const std::int64_t half = shape_[axis] / 2;
        return {middle.narrowed(axis, 0, half).mismatches().fromStart[axis],
                middle.narrowed(axis, half, shape_[axis] - half).mismatches().fromEnd[axis]};
    }

    std::string edges() const {
        if (!matrix_ || 4 * found_.count > 3 * elements_) return {};
        ComparedPair inside = pair_;
        std::vector<ComparedPair> strips;
        std::vector<std::string> names;
        std::set<std::int64_t> widths;
        for (const auto& [axis, other] : {*matrix_, MatrixAxes{matrix_->columns, matrix_->rows}}) {
            const auto [first, last] = marginsOn(axis, other);
            if (2 * (first + last) > shape_[axis]) return {};
            strips.push_back(inside.narrowed(axis, 0, first));
            strips.push_back(inside.narrowed(axis, shape_[axis] - last, last));
            inside = inside.narrowed(axis, first, shape_[axis] - first - last);
            if (first > 0) names.push_back("the first " + counted(first, axis));
            if (last > 0) names.push_back("the last " + counted(last, axis));
            widths.insert({first, last});
        }
        if (names.size() < 2 || !plainlyFill(strips)) return {};
        return widths.size() == 1 ? concat("only a border of width ", *widths.begin(), " is wrong")
                                  : concat("only ", listed(names), " are wrong");
    }

    std::string periodOn(std::size_t axis) const {
        if (shape_[axis] < 4 || 2 * found_.count > elements_) return {};
        const std::int64_t length = std::min(longestLine, shape_[axis]);
        if (lowest(axis) >= length) return {};
        ComparedPair line = pair_.narrowed(axis, 0, std::min(length, highest(axis) + 1));
        for (std::size_t other = 0; other < shape_.size(); ++other) {
            if (other != axis) line = line.narrowed(other, example_[other], 1);
        }
        const Index wrong = line.wrongAlong(axis);

        for (std::int64_t period = 2; 2 * period <= length && wrong.size() >= 2; ++period) {
            const std::set<std::int64_t> phases = phasesOf(wrong, period);
            std::int64_t inLine = 0;
            for (const std::int64_t phase : phases) inLine += (length - phase + period - 1) / period;
            if (phases.empty() || 4 * std::ssize(wrong) < 3 * inLine) continue;

            std::vector<ComparedPair> combs;
            for (const std::int64_t phase : phases)
                combs.push_back(pair_.narrowed(axis, phase, (shape_[axis] - phase + period - 1) / period, period));
            if (!plainlyFill(combs)) return {};
            if (phases.size() > 1)
                return concat("only ", noun(axis, true), ' ', runsIn(phases), " of every ", period, ofAxis(axis),
                              " are wrong");
            return concat("only every ", ordinal(period), ' ', noun(axis, false), ofAxis(axis), " is wrong, from ",
                          noun(axis, false), ' ', *phases.begin(), " on");
        }
        return {};
    }

    /// Where in a period the positions fall. Nothing if that is all over it.
    static std::set<std::int64_t> phasesOf(const Index& positions, std::int64_t period) {
        const std::size_t most = std::min(static_cast<std::size_t>(period / 2), mostInPeriod);
        std::set<std::int64_t> phases;
        for (const std::int64_t position : positions) {
            phases.insert(position % period);
            if (phases.size() > most) return {};
        }
        return phases;
    }

    /// At most `side` rows and columns, and two positions of any other axis.
    ComparedPair nearExample(ComparedPair guess, std::int64_t side) const {
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            const bool isWide = isOfMatrix(axis) || shape_.size() == 1;
            guess = guess.around(axis, example_[axis], isWide ? side : std::min<std::int64_t>(side, 2));
        }
        return guess;
    }

    /// The same memory, read column by column. A matrix that is not square must have no gaps.
    std::optional<Tensor> readByColumns(Tensor tensor) const {
        const auto [rows, columns] = *matrix_;
        std::int64_t& down = tensor.strides[rows];
        std::int64_t& across = tensor.strides[columns];
        if (shape_[rows] == shape_[columns]) {
            std::swap(down, across);
        } else if (down == across * shape_[columns]) {
            down = std::exchange(across, across * shape_[rows]);
        } else {
            return std::nullopt;
        }
        return tensor;
    }

    std::vector<ComparedPair> transpositions() const {
        std::vector<ComparedPair> guesses;
        for (const auto side : {&ComparedPair::actual, &ComparedPair::expected}) {
            const std::optional<Tensor> turned = matrix_ ? readByColumns(pair_.*side) : std::nullopt;
            if (turned) guesses.emplace_back(pair_).*side = *turned;
        }
        return guesses;
    }

    /// One step along one axis, or along both of a matrix. An edge that is wrong alone would fit any such step.
    std::vector<Index> possibleShifts() const {
        const auto isWide = [&](std::size_t axis) { return highest(axis) - lowest(axis) >= 2; };
        std::vector<Index> shifts;
        for (std::size_t axis = shape_.size(); axis-- > 0;) {
            for (const int step : {1, -1}) {
                if (isWide(axis)) shifts.emplace_back(shape_.size())[axis] = step;
            }
        }
        for (int corner = 0; corner < 4 && matrix_ && isWide(matrix_->rows) && isWide(matrix_->columns); ++corner) {
            Index& shift = shifts.emplace_back(shape_.size());
            shift[matrix_->rows] = corner < 2 ? 1 : -1;
            shift[matrix_->columns] = corner % 2 == 0 ? 1 : -1;
        }
        return shifts;
    }

    ComparedPair shiftedBy(const Index& shift) const {
        ComparedPair guess = pair_;
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            if (shift[axis] == 0) continue;
            guess.actual = narrowed(guess.actual, axis, shift[axis] < 0 ? 1 : 0, shape_[axis] - 1);
            guess.expected = narrowed(guess.expected, axis, shift[axis] > 0 ? 1 : 0, shape_[axis] - 1);
        }
        return guess;
    }

    /// In values that are all alike, a shift would explain away whatever is wrong at the edges.
    bool isWrongInside(const Index& shift) const {
        ComparedPair inner = pair_;
        for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
            if (shift[axis] != 0) inner = inner.narrowed(axis, 1, shape_[axis] - 2);
        }
        return found_.count > elements_ - elementCount(inner.actual) || inner.mismatches().count >= fewestForPattern;
    }

    /// "actual[i, j] is expected[i, j + 1]".
    static std::string indexing(const Index& shift) {
        std::string own;
        std::string other;
        for (std::size_t axis = 0; axis < shift.size(); ++axis) {
            const std::string letter = concat(axis > 0 ? ", " : "", "ijklmnpq"[axis]);
            own += letter;
            other += letter + (shift[axis] > 0 ? " + 1" : shift[axis] < 0 ? " - 1" : "");
        }
        return concat("actual[", own, "] is expected[", other, ']');
    }

    /// By least squares. It must leave no more than the tolerance and rounding do, and not rest on a few elements.
    std::optional<double> factor() const {
        if (found_.nonFinite > 0 || isComplex(pair_.actual.type) || isComplex(pair_.expected.type)) return std::nullopt;
        const double excess = found_.sums.products / found_.sums.expectedSquares;
        const double unexplained = found_.sums.errorSquares - excess * found_.sums.products;
        const double lastPlace = Spacing<double>::of(coarserOf(pair_.actual.type, pair_.expected.type)).aboveOne;
        const auto squared = [](double value) { return value * value; };
        const double allowed =
            static_cast<double>(found_.count) * squared(pair_.tolerance.atol) +
            squared((pair_.tolerance.rtol + lastPlace) * (1 + excess)) * found_.sums.expectedSquares +
            1e-6 * found_.sums.errorSquares;
        // Noise that only just exceeds the tolerance is all of one size.
        const double barely = static_cast<double>(found_.count) * squared(2 * pair_.tolerance.atol) +
                              squared(2 * pair_.tolerance.rtol) * found_.sums.expectedSquares;
        const bool isPlain =
            unexplained <= std::min(allowed, 0.01 * found_.sums.errorSquares) && found_.sums.errorSquares >= barely &&
            std::abs(excess) >= std::max(0.005, 4 * lastPlace) && std::abs(1 + excess) > 1e-5 &&
            found_.sums.errorSquares >= 3 * squared(found_.absolute.error) && found_.count >= 2 * fewestForPattern;
        if (!isPlain) return std::nullopt;
        const double unit = std::pow(10.0, std::floor(std::log10(std::abs(1 + excess))) - 3);
        return std::round((1 + excess) / unit) * unit;
    }

    const ComparedPair& pair_;
    const Mismatches& found_;
    const Index& shape_;
    std::optional<MatrixAxes> matrix_;
    std::int64_t elements_;
    Index example_;  ///< Of a wrong element.
};

}  // namespace

std::string patternIn(const ComparedPair& pair, const Mismatches& found, const std::optional<MatrixAxes>& matrix) {
    if (found.count < fewestForPattern) return {};
    const PatternSearch search(pair, found, matrix);
    const std::string values = search.values();
    if (std::string moved = values.empty() ? search.misplacement() : ""; !moved.empty()) return moved;
    std::string places = search.places();
    if (values.empty()) return places.empty() || search.areJustLarge() ? "" : places;
    return concat(places, places.empty() ? "" : "; ", "the wrong elements are ", values);
}

}  // namespace cuscope
