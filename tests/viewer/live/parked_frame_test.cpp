// Only a frame in device memory has anything to let go of.
#include "tests/support/opened.hpp"
#include "tests/viewer/live/watcher.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

TEST_CASE("a frame that is parked at once lets go of all the device memory that it came in") {
    const Values host{0, 1, 2, 3, 4, 7};
    Array array = placed(View::packed(host.data(), Type::i32, {3, 2}, 1, Memory::host));
    const Tensor all = tensorOf(array.view);
    const Tensor noBoxes{all.data, Type::i32, {0, 4}, {}, all.memory};
    Part part = live::readFrame("a", all, {.boxes = {noBoxes}, .reference = all}).part;
    part.storage = array.storage;
    for (const auto member : {&Part::boxes, &Part::reference}) {
        Part attached = *(part.*member);
        attached.storage = array.storage;
        part.*member = std::make_shared<Part>(std::move(attached));
    }
    const std::weak_ptr<const void> slot = std::exchange(array.storage, nullptr);
    REQUIRE(!slot.expired());

    const Frame frame = prepareParked(part, backend());
    CHECK((frame.isParked && slot.expired()));
    CHECK((valuesOf(frame.tensor) == host && valuesOf(frame.ownReference->tensor) == host));
    CHECK((frame.statistics[0].max == 7 && frame.ownReference->statistics[0].max == 7));
    CHECK((frame.tensor.data == part.tensor.data && frame.reference->tensor.data == part.reference->tensor.data));
}

}  // namespace
}  // namespace cuscope::test
