#include <cuscope/show.hpp>

extern "C" __declspec(dllexport) bool showFromDll() {
    const float seven = 7;
    cuscope::show("seven", cuscope::View::packed(&seven, cuscope::Type::f32, {1, 1}, 1, cuscope::Memory::host));
    return cuscope::flush(std::chrono::minutes(1));
}
