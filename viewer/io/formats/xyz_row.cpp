#include "viewer/io/formats/xyz_row.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "viewer/io/header_text.hpp"

namespace cuscope::io {

Row Row::guess(std::string_view line) {
    Row best(line, ' ');
    std::size_t most = 0;
    for (const char separator : separators) {
        Row row(line, separator);
        if (const std::size_t numbers = row.countNumbers(); numbers > most) {
            best = std::move(row);
            most = numbers;
        }
    }
    return best;
}

void Row::assign(std::string_view line) {
    const bool runs = separator_ == ' ' || separator_ == '\t';
    const auto separates = [&](char c) { return c == separator_ || (c == '\t' && runs); };
    cells_.clear();
    for (std::size_t end = 0; end < line.size(); ++end) {
        const std::size_t start = end;
        for (bool quoted = false; end < line.size() && (quoted || !separates(line[end])); ++end) {
            if (line[end] == '"') quoted = !quoted;
            if (line[end] == '#' && !quoted && end > 0 && (line[end - 1] == ' ' || line[end - 1] == '\t')) {
                line = line.substr(0, end);
                break;
            }
        }
        std::string_view cell = trimmed(line.substr(start, end - start));
        if (cell.empty() && runs) continue;
        if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
            cell = trimmed(cell.substr(1, cell.size() - 2));
        cells_.push_back(cell);
    }
    while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

std::optional<double> Row::number(std::size_t column) const {
    if (column >= cells_.size()) return std::nullopt;
    const std::string_view cell = cells_[column];
    if (const std::optional<double> value = parseNumber<double>(cell)) return value;
    if (separator_ == ',' || cell.ends_with(',')) return std::nullopt;
    std::string withPoint(cell);
    std::ranges::replace(withPoint, ',', '.');
    return parseNumber<double>(withPoint);
}

std::size_t Row::countNumbers() const {
    std::size_t numbers = 0;
    for (std::size_t column = 0; column < cells_.size(); ++column) numbers += number(column) ? 1 : 0;
    return numbers;
}

}  // namespace cuscope::io
