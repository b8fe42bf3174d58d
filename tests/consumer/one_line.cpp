#include <cuscope/show.hpp>

int main() {  // NOLINT(bugprone-exception-escape): the terminate handler prints the message.
    const float samples[] = {1, 2, 3, 6};
    cuscope::show("from C++", cuscope::View::packed(samples, cuscope::Type::f32, {2, 2}, 1, cuscope::Memory::host));
    return cuscope::flush(std::chrono::minutes(1)) ? 0 : 1;
}
