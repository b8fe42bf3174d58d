#pragma once

#include <optional>
#include <utility>

namespace cuscope::viewer {

/// Remembers the last result of some work, for as long as what the work depends on stays the same.
template <class Key, class Value>
class Memo {
public:
    /// The old value is let go before `make` is called, so the two never take memory together.
    template <class Make>
    const Value& get(const Key& key, const Make& make) {
        if (!last_ || !(last_->first == key)) {
            last_.reset();
            last_.emplace(key, make());
        }
        return last_->second;
    }

    void reset() { last_.reset(); }

private:
    std::optional<std::pair<Key, Value>> last_;
};

}  // namespace cuscope::viewer
