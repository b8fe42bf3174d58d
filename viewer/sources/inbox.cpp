#include "viewer/sources/inbox.hpp"

#include <utility>

#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {

Inbox::Account& Inbox::touch(const std::string& name) {
    Account& account = accounts_.try_emplace(name, Account{.first = ++clock_}).first->second;
    idlestFirst_.erase(account.last);
    idlestFirst_[account.last = clock_] = name;
    return account;
}

Inbox::News& Inbox::newsOf(const std::string& name) {
    return news_.try_emplace(accounts_.at(name).first, News{name}).first->second;
}

std::vector<std::string> Inbox::announce(const std::string& name) {
    const std::lock_guard lock(mutex_);
    touch(name);
    newsOf(name);
    return makeRoom();
}

std::vector<std::string> Inbox::post(const std::string& name, FramePtr frame) {
    const std::lock_guard lock(mutex_);
    const std::int64_t bytes = frame->bytes();
    Account& account = touch(name);
    bytes_ += bytes - std::exchange(account.bytes, bytes);
    account.frame = frame;
    setGpuBytes(account, frame->tensor.memory == Memory::device && !frame->depthImage ? bytes : 0);
    newsOf(name) = {name, std::move(frame)};
    return makeRoom();
}

std::vector<std::string> Inbox::summarize(const std::string& name, bool hasNan) {
    const std::lock_guard lock(mutex_);
    touch(name);
    News& news = newsOf(name);
    news.hasNan = hasNan;
    news.ended = false;
    return makeRoom();
}

void Inbox::trap(Trapped trapped) {
    const std::lock_guard lock(mutex_);
    const int rank = trapped.frame->stamp.value().rank;
    trapped_[rank] = std::move(trapped);
}

std::map<int, Inbox::Trapped> Inbox::takeTrapped() {
    const std::lock_guard lock(mutex_);
    return std::exchange(trapped_, {});
}

std::vector<std::string> Inbox::makeRoom() {
    std::vector<std::string> lost;
    const auto tooMany = [this] { return accounts_.size() > mostLiveSources; };
    for (auto next = idlestFirst_.begin(); (tooMany() || bytes_ > budget_) && next->first != clock_;) {
        const std::string name = next++->second;
        Account& account = accounts_.at(name);
        if (protected_.contains(name) || (!tooMany() && account.bytes == 0)) continue;
        lost.push_back(name);
        News& news = newsOf(name);
        news.frame.reset();
        news.parked.reset();
        setGpuBytes(account, 0);
        account.frame.reset();
        news.dropped = true;
        bytes_ -= std::exchange(account.bytes, 0);
        if (!tooMany()) continue;
        news.removed = true;
        history_.forget(name);
        // A window may go long without taking any news, as a hidden one does on Wayland.
        if (!account.taken) news_.erase(account.first);
        close(name);
    }
    return lost;
}

void Inbox::close(const std::string& name) {
    const Account account = accounts_.extract(name).mapped();
    bytes_ -= account.bytes;
    idlestFirst_.erase(account.last);
    gpuBytes_ -= account.gpuBytes;
}

Inbox::GpuBytes Inbox::gpuBytes() {
    const std::lock_guard lock(mutex_);
    GpuBytes bytes{0, gpuBytes_};
    for (const std::string& name : protected_) {
        const auto account = accounts_.find(name);
        if (account == accounts_.end()) continue;
        const FramePtr frame = account->second.frame.lock();
        if (frame && frame->tensor.memory == Memory::device) bytes.onScreen += account->second.bytes;
        bytes.offScreen -= account->second.gpuBytes;
    }
    return bytes;
}

std::vector<std::pair<std::string, FramePtr>> Inbox::chooseToPark(std::int64_t excess) {
    const std::lock_guard lock(mutex_);
    std::vector<std::pair<std::string, FramePtr>> chosen;
    for (auto next = idlestFirst_.rbegin(); excess > 0 && next != idlestFirst_.rend(); ++next) {
        const std::string& name = next->second;
        Account& account = accounts_.at(name);
        if (account.gpuBytes == 0 || protected_.contains(name)) continue;
        excess -= account.gpuBytes;
        if (!account.taken) continue;  // The session has yet to hear of it, and may put it on screen.
        setGpuBytes(account, 0);
        if (FramePtr frame = account.frame.lock()) chosen.emplace_back(name, std::move(frame));
    }
    return chosen;
}

bool Inbox::park(std::int64_t most, cudaStream_t stream) {
    const auto chosen = chooseToPark(gpuBytes().offScreen - most);
    for (const auto& [name, frame] : chosen) {
        FramePtr copy = std::make_shared<Frame>(parked(*frame, stream));
        const std::lock_guard lock(mutex_);
        const auto account = accounts_.find(name);
        if (account == accounts_.end() || account->second.frame.lock() != frame) continue;
        News& news = newsOf(name);
        (news.frame ? news.frame : news.parked) = std::move(copy);
    }
    return !chosen.empty();
}

bool Inbox::wouldPark(std::int64_t most, const std::string& name, std::int64_t bytes) {
    const std::int64_t offScreen = gpuBytes().offScreen;
    const std::lock_guard lock(mutex_);
    const auto account = accounts_.find(name);
    if (account == accounts_.end() || !account->second.taken || protected_.contains(name)) return false;
    const FramePtr last = account->second.frame.lock();
    return !(last && last->depthImage) && offScreen - account->second.gpuBytes + bytes > most;
}

void Inbox::end(const std::vector<std::string>& names) {
    const std::lock_guard lock(mutex_);
    for (const std::string& name : names) {
        if (accounts_.contains(name)) newsOf(name).ended = true;
    }
}

void Inbox::complain(std::string problem) {
    const std::lock_guard lock(mutex_);
    complaint_ = std::move(problem);
}

void Inbox::protect(std::set<std::string> names) {
    const std::lock_guard lock(mutex_);
    protected_ = std::move(names);
}

void Inbox::forget(const std::string& name) {
    const std::lock_guard lock(mutex_);
    if (!accounts_.contains(name)) return;
    news_.erase(accounts_.at(name).first);
    close(name);
}

std::vector<Inbox::News> Inbox::take() {
    const std::lock_guard lock(mutex_);
    std::vector<News> all;
    for (auto& [order, news] : std::exchange(news_, {})) {
        if (!news.removed) accounts_.at(news.name).taken = true;
        all.push_back(std::move(news));
    }
    return all;
}

std::string Inbox::takeComplaint() {
    const std::lock_guard lock(mutex_);
    return std::exchange(complaint_, {});
}

}  // namespace cuscope::viewer
