#include <atomic>

#include "kernels/src/cpu_machine.hpp"
#include "kernels/src/inspection_maths.hpp"

namespace cuscope {
namespace {

template <class T>
bool tally(const Strided& elements, const Inspection& inspection) {
    const auto total = CpuMachine::reduce(elements.size, TallyReduction<ElementSource<T>>{{elements}}, nullptr);
    total.writeTo(*inspection.findings, elements.size.count());
    return total.offends(inspection.offence);
}

}  // namespace

void inspect(const Tensor& tensor, const Inspection& inspection) {
    const Strided stored(inStorageOrder(tensor));
    const bool isOffender =
        tensor.type == Type::f32 ? tally<float>(stored, inspection) : tally<AnyElement>(stored, inspection);
    std::uint64_t free = 0;
    if (isOffender && std::atomic_ref(inspection.trap->claimed).compare_exchange_strong(free, inspection.catchNumber)) {
        const CatchReduction catching(tensor, inspection);
        inspection.trap->position = CpuMachine::reduce(catching.elements.size, catching, nullptr).distance;
        inspection.trap->note = inspection.note;
        std::atomic_ref(inspection.trap->sprung) = inspection.catchNumber;
    }
    std::atomic_ref(inspection.findings->number) = inspection.number;
}

}  // namespace cuscope
