#include "viewer/io/formats/pickle_search.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <unordered_map>
#include <utility>

namespace cuscope::io {
namespace {

using Kind = PickleValue::Kind;

constexpr int deepestNesting = 400;
constexpr std::size_t mostMatches = 1 << 19;
constexpr std::size_t mostKeyBytes = 1 << 26;
constexpr std::size_t mostRepeatedSteps = 1 << 16;

/// A torch.nn.Module keeps its contents in these, and `state_dict` leaves them out of its keys.
bool isModuleTable(std::string_view name) { return name == "_modules" || name == "_parameters" || name == "_buffers"; }

class Search {
public:
    explicit Search(bool (*isWanted)(const PickleValue&)) : isWanted_(isWanted) {}

    void visit(const PickleValue& value, int depth) {
        if (isWanted_(value)) return addMatch(value);
        if (value.kind != Kind::collection && value.kind != Kind::call) return;
        if (depth > deepestNesting)
            throw InputError(fmt::format("its objects are nested more than {} deep", deepestNesting));

        // It is marked as not worth repeating while it is searched, which also ends a cycle.
        const auto [mark, isNew] = worthRepeating_.try_emplace(&value, false);
        bool& worthRepeating = mark->second;
        if (!isNew) {
            if (!worthRepeating || repeatedSteps_ > mostRepeatedSteps) return;
            repeatedSteps_ += 1 + value.items.size() + value.entries.size();
        }
        worthRepeating = false;
        const std::size_t before = matches_.size();
        visitContents(value, depth + 1);
        worthRepeating = matches_.size() > before;
    }

    std::vector<PickleMatch> takeMatches() { return std::move(matches_); }

private:
    /// A key that is neither text nor an integer is replaced by its position.
    struct Step {
        const PickleValue* key;
        std::size_t position;
    };

    void visitChild(Step step, const PickleValue& child, int depth) {
        path_.push_back(step);
        visit(child, depth);
        path_.pop_back();
    }

    void visitContents(const PickleValue& value, int depth) {
        for (std::size_t i = 0; i < value.items.size(); ++i) visitChild({&PickleValue::none, i}, value[i], depth);
        for (std::size_t i = 0; i < value.entries.size(); i += 2)
            visitChild({value.entries[i], i / 2}, *value.entries[i + 1], depth);

        if (value.callee->globalName() == "collections.OrderedDict") {
            // Python 2 gives it its entries as a list of pairs.
            const PickleValue& pairs = (*value.arguments)[0];
            const bool isNew = worthRepeating_.try_emplace(&pairs, false).second;
            for (std::size_t i = 0; isNew && i < pairs.items.size(); ++i)
                visitChild({&pairs[i][0], i}, pairs[i][1], depth);
        } else {
            visit(*value.arguments, depth);
        }
        visit(*value.state, depth);
    }

    void addMatch(const PickleValue& value) {
        std::string key;
        for (const auto& [name, position] : path_) {
            if (isModuleTable(name->text)) continue;
            if (!key.empty()) key += '.';
            key += name->kind == Kind::text      ? name->text
                   : name->kind == Kind::integer ? std::to_string(name->integer)
                                                 : std::to_string(position);
            if (keyBytes_ + key.size() > mostKeyBytes) throw InputError("the names of its tensors take over 64 MiB");
        }
        if (matches_.size() == mostMatches) throw InputError(fmt::format("it holds over {} tensors", mostMatches));
        keyBytes_ += key.size();
        matches_.push_back({std::move(key), &value});
    }

    bool (*isWanted_)(const PickleValue&);
    std::vector<Step> path_;
    std::unordered_map<const PickleValue*, bool> worthRepeating_;  ///< For each value that has been reached.
    std::size_t repeatedSteps_ = 0;
    std::size_t keyBytes_ = 0;
    std::vector<PickleMatch> matches_;
};

}  // namespace

std::vector<PickleMatch> searchPickle(const PickleValue& root, bool (*isWanted)(const PickleValue&)) {
    Search search(isWanted);
    search.visit(root, 0);
    return search.takeMatches();
}

}  // namespace cuscope::io
