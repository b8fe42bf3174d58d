#include "viewer/live/table_reader.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace cuscope::live {
namespace {

bool hasFrameDue(const NameRecord& name) { return name.newest > name.taken; }

}  // namespace

void TableReader::findNames(const std::function<void(const std::string&)>& announce) {
    const std::uint64_t newest = table_.newestName;
    if (newest == newestName_) return;
    names_.resize(std::min<std::size_t>(table_.namesUsed, nameCount));
    std::map<std::uint64_t, std::string> found;
    for (std::size_t name = 0; name < names_.size(); ++name) {
        std::atomic<std::uint64_t>& word = table_.names[name].firstCall;
        const std::uint64_t firstCall = word;
        if (firstCall <= newestName_ || firstCall > newest) continue;
        std::string text(table_.texts[name].data(), longestSourceName);
        text.resize(std::min(text.find('\0'), text.size()));
        if (word.fetch_add(0) != firstCall) continue;
        names_[name] = {firstCall, text, hashOf(text)};
        found[firstCall] = std::move(text);
    }
    newestName_ = newest;
    for (const auto& [firstCall, text] : found) announce(text);
}

bool TableReader::awaitsFirstFrame() const {
    for (std::size_t name = 0; name < names_.size(); ++name) {
        if (names_[name].firstCall != 0 && names_[name].lastTurn == 0 && hasFrameDue(table_.names[name])) return true;
    }
    return table_.newestName != newestName_;
}

void TableReader::round(const std::function<void(const std::string&)>& announce,
                        const std::function<void(const Claim&)>& take, Clock::time_point deadline) {
    findNames(announce);
    std::vector<std::tuple<bool, std::uint64_t, std::uint64_t, std::size_t>> due;
    for (std::size_t name = 0; name < names_.size(); ++name) {
        const Known& known = names_[name];
        if (known.firstCall != 0 && hasFrameDue(table_.names[name]))
            due.emplace_back(std::ranges::count(preferred_, known.hash) == 0, known.lastTurn, known.firstCall, name);
    }
    std::ranges::sort(due);

    bool hasServedRest = false;
    for (const auto& [isOther, lastTurn, firstCall, name] : due) {
        if (isOther && isSparing_ && table_.flushes == 0) return;
        const bool isRest = isOther && lastTurn != 0;
        if (isRest && hasServedRest && table_.flushes == 0 && Clock::now() >= deadline) return;
        const std::optional<Claim> claim = Claim::newest(table_, name, firstCall);
        if (!claim) continue;
        take(*claim);
        if (table_.names[name].taken == claim->id().number) names_[name].lastTurn = ++turns_;
        hasServedRest |= isRest;
    }
}

void TableReader::offerInspections(const std::function<void(const std::vector<Summary>&)>& summarize,
                                   const std::function<bool(const TrappedFrame&)>& take, bool hasEnded) {
    const std::uint64_t given = table_.summariesGiven;
    std::uint64_t taken = std::max(table_.summariesTaken.load(), given - std::min<std::uint64_t>(given, summaryCount));
    std::vector<Summary> ready;
    for (; taken < given; ++taken) {
        const std::uint64_t number = taken + 1;
        SummaryRecord& record = table_.summaries[number % summaryCount];
        const bool isFound = table_.hasFindings(number);
        const SummaryRecord::Contents call = record.contents;
        const Findings findings = table_.findings[number % summaryCount];
        if (record.number.fetch_add(0) != number) continue;  // The ring has gone round.
        if (!hasEnded && (!isFound || call.firstCall > newestName_)) break;
        if (isFound && call.firstCall != 0 && call.id.name < names_.size() &&
            names_[call.id.name].firstCall == call.firstCall)
            ready.push_back({names_[call.id.name].text, {call.step, call.time, 0, call.call}, findings});
    }
    if (!ready.empty()) {
        summarize(ready);
        ++table_.takes;
    }
    table_.summariesTaken = taken;

    const std::optional<TrappedFrame> caught = TrappedFrame::first(table_);
    if (caught && caught->number() != table_.catchTaken && (!caught->block() || take(*caught)))
        table_.catchTaken = caught->number();
}

void TableReader::prefer(std::span<const std::uint64_t> hashes) {
    hashes = hashes.first(std::min(hashes.size(), preferredCount));
    preferred_.assign(hashes.begin(), hashes.end());
    for (std::size_t i = 0; i < preferredCount; ++i) table_.preferred[i] = i < hashes.size() ? hashes[i] : 0;
    ++table_.preferences;
}

void markLost(Table& table, const FrameId& frame) {
    if (frame.name >= nameCount) return;
    std::atomic<std::uint64_t>& lost = table.names[frame.name].lost;
    for (std::uint64_t before = lost; before < frame.number && !lost.compare_exchange_weak(before, frame.number);) {
    }
}

}  // namespace cuscope::live
