#pragma once

#include <functional>
#include <list>
#include <optional>
#include <unordered_map>
#include <vector>

#include "viewer/live/protocol.hpp"

namespace cuscope::live {

struct Entry;
class Turns;

/// What a program knows of one of its sources. Calls are known by their numbers, and zero is none.
struct Name {
    std::string text;
    std::uint64_t hash = 0;
    std::size_t index = 0;
    NameRecord* record = nullptr;
    std::int64_t steps = 0;  ///< Calls so far, also those that had no viewer.

    // Since the present viewer came:
    std::uint64_t firstCall = 0;
    std::uint64_t previousCall = 0;
    std::uint64_t lastCall = 0;                      ///< That wanted its frame copied, as did the previous one.
    std::int64_t bytes = 0;                          ///< Of the last call.
    int pool = 0;                                    ///< Of that call,
    std::chrono::steady_clock::time_point calledAt;  ///< and its time.
    std::array<Entry*, slotsPerName> entries{};      ///< In the places that the record lists their slots.
    std::uint64_t pendingSince = 0;  ///< The reader's round in which it last began to wait for the reader.
    std::uint64_t reportedLoss = 0;  ///< The last call whose loss has made `flush` false.

    bool preferred = false;
    bool promoted = false;  ///< It has waited so long that it counts as preferred for one frame.
    std::uint64_t servedWhenCalled = 0;
    std::optional<std::uint64_t> searchedAt;  ///< The reader's progress when a search last found it no room.
    Turns* waitsIn = nullptr;
    std::size_t placeInLine = 0;

    bool goesFirst() const { return preferred || promoted; }

    /// The last frame that the reader has taken.
    std::uint64_t served() const { return record->taken; }

    Entry* newest() const;

    /// True if it has a frame that the reader has yet to take.
    bool isPending() const;

    /// True if the frame of its last call is neither with the viewer nor on its way there.
    bool hasLostNewest() const;
};

/// A program's names, and their records in the table.
class NameList {
public:
    explicit NameList(Table& table) : table_(table) {}

    /// When the table is full, a new name replaces the one that has gone longest without a call. That is first given
    /// to `release`.
    Name& find(const std::string& text, const std::function<void(Name&)>& release);

    /// Lists the name for the reader, unless an earlier call than this one has.
    void list(Name& name, std::uint64_t call);

    /// As if the name had never been called, but for its steps. It has no entries.
    void unlist(Name& name);

    /// Reads the viewer's preferences, if they have changed.
    void updatePreferences();
    bool hasPreferences() const { return !preferred_.empty(); }

    std::list<Name>& all() { return names_; }
    const std::list<Name>& all() const { return names_; }

private:
    Table& table_;
    std::list<Name> names_;  ///< The one called last is last.
    std::unordered_map<std::string_view, std::list<Name>::iterator> byText_;
    std::vector<std::uint64_t> preferred_;
    std::uint64_t preferences_ = 0;
};

}  // namespace cuscope::live
