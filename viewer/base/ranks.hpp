#pragma once

#include <charconv>
#include <string>
#include <string_view>

// Each rank of a job has a source of its own for a name.
namespace cuscope::viewer {

/// Like "loss (rank 3)". Rank 0 has the name as it is.
inline std::string nameOfRank(const std::string& name, int rank) {
    return rank == 0 ? name : name + " (rank " + std::to_string(rank) + ')';
}

struct RankedName {
    std::string name;
    int rank = 0;
};

/// The inverse of `nameOfRank`.
inline RankedName rankedName(const std::string& text) {
    constexpr std::string_view opening = " (rank ";
    const std::size_t at = text.rfind(opening);
    if (at == std::string::npos) return {text};
    RankedName split{text.substr(0, at)};
    std::from_chars(text.data() + at + opening.size(), text.data() + text.size(), split.rank);
    return split.rank > 0 && nameOfRank(split.name, split.rank) == text ? split : RankedName{text};
}

}  // namespace cuscope::viewer
