#include "viewer/live/name_list.hpp"

#include <algorithm>

#include "viewer/live/arena.hpp"

namespace cuscope::live {

Entry* Name::newest() const {
    return std::ranges::max(entries, {}, [](const Entry* entry) { return entry != nullptr ? entry->frame : 0; });
}

bool Name::isPending() const {
    const Entry* entry = newest();
    return entry != nullptr && entry->frame > served();
}

bool Name::hasLostNewest() const {
    if (served() >= lastCall) return record->lost >= lastCall;
    const Entry* entry = newest();
    return entry == nullptr || entry->frame < lastCall;
}

Name& NameList::find(const std::string& text, const std::function<void(Name&)>& release) {
    if (const auto known = byText_.find(text); known != byText_.end()) {
        names_.splice(names_.end(), names_, known->second);
        return names_.back();
    }
    std::size_t index = names_.size();
    if (index == nameCount) {
        release(names_.front());
        index = names_.front().index;
        byText_.erase(names_.front().text);
        names_.pop_front();
    }
    Name& name = names_.emplace_back(Name{text, hashOf(text), index, &table_.names[index]});
    byText_.emplace(name.text, std::prev(names_.end()));
    name.preferred = std::ranges::count(preferred_, name.hash) > 0;
    table_.namesUsed = static_cast<std::uint32_t>(names_.size());
    return name;
}

void NameList::list(Name& name, std::uint64_t call) {
    if (name.firstCall != 0) return;
    auto& text = table_.texts[name.index];
    text[name.text.copy(text.data(), longestSourceName)] = '\0';
    name.record->firstCall = name.firstCall = call;
    table_.newestName = call;
}

void NameList::unlist(Name& name) {
    name.record->firstCall.exchange(0);
    name.record->newest = 0;
    name.record->taken = 0;
    name.record->lost = 0;
    name.firstCall = name.previousCall = name.lastCall = 0;
}

void NameList::updatePreferences() {
    const std::uint64_t changes = table_.preferences;
    if (changes == preferences_) return;
    preferences_ = changes;
    preferred_.clear();
    for (const std::uint64_t hash : table_.preferred) {
        if (hash == 0) break;
        preferred_.push_back(hash);
    }
    for (Name& name : names_) name.preferred = std::ranges::count(preferred_, name.hash) > 0;
}

}  // namespace cuscope::live
