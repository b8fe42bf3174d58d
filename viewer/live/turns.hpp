#pragma once

#include <vector>

#include "viewer/live/name_list.hpp"

namespace cuscope::live {

/// The names that have found no room in one pool, and have no frame on its way. The preferred ones go first, and then
/// the one whose last frame was taken longest ago.
class Turns {
public:
    /// The waiting names that are called as often as this one, and so will ask for room before its next call.
    struct Rivals {
        bool any = false;
        std::int64_t bytesAhead = 0;  ///< Of those that go before it. Counting stops at `enough`.
    };
    Rivals rivalsOf(const Name& name, std::int64_t enough) const;

    void join(Name& name);
    static void leave(Name& name);

    /// A waiting name has been refused again. If the preferred names leave no room for any other, one is promoted.
    void passOver(Name& name);

    /// At the start of each call.
    void notice(Name& name);

    /// The name is about to be forgotten.
    void forget(Name& name);

private:
    std::vector<Name*> waiting_;
    std::uint64_t newestWait_ = 0;  ///< The greatest `lastCall` that a name has had here.

    Name* promoted_ = nullptr;
    std::uint64_t promotedAt_ = 0;
    std::size_t refusals_ = 0;  ///< Since a name that is not preferred was last seen to be served.
};

}  // namespace cuscope::live
