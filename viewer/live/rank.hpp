#pragma once

#include <charconv>
#include <cstdlib>
#include <cstring>

namespace cuscope::live {

/// Which of a job's processes this is, as torchrun, an MPI launcher or Slurm says. Zero if none does.
inline int rankInJob() {
    for (const char* variable : {"RANK", "OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"}) {
        const char* text = std::getenv(variable);
        if (text == nullptr) continue;
        const char* end = text + std::strlen(text);
        int rank = -1;
        if (std::from_chars(text, end, rank).ptr == end && rank >= 0) return rank;
    }
    return 0;
}

}  // namespace cuscope::live
