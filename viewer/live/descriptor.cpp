#include "viewer/live/descriptor.hpp"

#include <unistd.h>
#include <cuscope/error.hpp>

#include <cerrno>
#include <system_error>

#include "interop/src/text.hpp"

namespace cuscope::live {

Descriptor::~Descriptor() {
    if (*this) close(number_);
}

int checkCall(int result, std::string_view action) {
    if (result != -1) return result;
    const std::string why = std::generic_category().message(errno);
    throw MachineError(concat("cannot ", action, ": ", why));
}

}  // namespace cuscope::live
