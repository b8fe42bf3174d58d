#include "viewer/io/formats/pickle.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <map>
#include <utility>

#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

using Kind = PickleValue::Kind;
using Values = std::vector<const PickleValue*>;

// An opcode of one byte can make a value of a hundred, so these bound the memory. A tensor takes about 15 values.
constexpr std::size_t mostValues = 1 << 22;
constexpr std::int64_t mostOpcodes = 1 << 24;

/// A longer name is none that a reader looks for, and one text could be copied into any number of names.
constexpr std::size_t longestGlobalName = 80;

[[noreturn]] void throwBadPickle(std::string_view cause) { throwDamaged("pickle", cause); }

[[noreturn]] void throwTooMany() {
    throw InputError("its pickle holds millions of Python objects, which is more than can be searched for tensors");
}

/// The stack machine that Python's pickletools module documents. The comments give its names of the opcodes.
class Machine {
public:
    Machine(Unpacker& stream, std::int64_t mostBytes, std::deque<PickleValue>& values)
        : stream_(stream), bytesLeft_(mostBytes), values_(values), other_(&values.emplace_back()) {}

    const PickleValue* run() {
        for (std::int64_t count = 0; count < mostOpcodes; ++count) {
            const int opcode = static_cast<int>(number(1));
            if (opcode == '.') return pop();  // STOP
            if (!pushScalar(opcode) && !collect(opcode) && !construct(opcode) && !arrange(opcode))
                throwBadPickle(fmt::format("it has the unknown opcode {:#04x}", opcode));
        }
        throwTooMany();
    }

private:
    // Each of these four runs an opcode, or returns false if it is not one of its own.

    bool pushScalar(int opcode) {
        switch (opcode) {
            case 'N': stack_.push_back(other_); break;                               // NONE
            case 'G': pushOtherAfter(8); break;                                      // BINFLOAT
            case 0x88: pushInteger(1); break;                                        // NEWTRUE
            case 0x89: pushInteger(0); break;                                        // NEWFALSE
            case 'K': pushInteger(number(1)); break;                                 // BININT1
            case 'M': pushInteger(number(2)); break;                                 // BININT2
            case 'J': pushSigned(4); break;                                          // BININT
            case 0x8a: pushSigned(number(1)); break;                                 // LONG1
            case 0x8b: pushSigned(number(4)); break;                                 // LONG4
            case 'I':                                                                // INT
            case 'L': pushDecimal(line()); break;                                    // LONG
            case 'U':                                                                // SHORT_BINSTRING
            case 'C':                                                                // SHORT_BINBYTES
            case 0x8c: push({.kind = Kind::text, .text = bytes(number(1))}); break;  // SHORT_BINUNICODE
            case 'T':                                                                // BINSTRING
            case 'B':                                                                // BINBYTES
            case 'X': push({.kind = Kind::text, .text = bytes(number(4))}); break;   // BINUNICODE
            case 0x8d:                                                               // BINUNICODE8
            case 0x8e:                                                               // BINBYTES8
            case 0x96: push({.kind = Kind::text, .text = bytes(number(8))}); break;  // BYTEARRAY8
            default: return false;
        }
        return true;
    }

    bool collect(int opcode) {
        switch (opcode) {
            case ')':                                                                             // EMPTY_TUPLE
            case ']':                                                                             // EMPTY_LIST
            case '}':                                                                             // EMPTY_DICT
            case 0x8f: push({.kind = Kind::collection}); break;                                   // EMPTY_SET
            case 0x85:                                                                            // TUPLE1
            case 0x86:                                                                            // TUPLE2
            case 0x87: push({.kind = Kind::collection, .items = popLast(opcode - 0x84)}); break;  // TUPLE3
            case 't':                                                                             // TUPLE
            case 'l':                                                                             // LIST
            case 0x91: push({.kind = Kind::collection, .items = popMarked()}); break;             // FROZENSET
            case 'd': push({.kind = Kind::collection, .entries = pairs(popMarked())}); break;     // DICT
            case 'a': extend(&PickleValue::items, popLast(1)); break;                             // APPEND
            case 'e':                                                                             // APPENDS
            case 0x90: extend(&PickleValue::items, popMarked()); break;                           // ADDITEMS
            case 's': extend(&PickleValue::entries, popLast(2)); break;                           // SETITEM
            case 'u': extend(&PickleValue::entries, pairs(popMarked())); break;                   // SETITEMS
            default: return false;
        }
        return true;
    }

    bool construct(int opcode) {
        switch (opcode) {
            case 'c': {  // GLOBAL
                const std::string module = line();
                pushGlobal(module, line());
                break;
            }
            case 0x93: {  // STACK_GLOBAL
                const Values names = popLast(2);
                pushGlobal(names[0]->text, names[1]->text);
                break;
            }
            case 0x82:                                               // EXT1
            case 0x83:                                               // EXT2
            case 0x84: pushOtherAfter(1 << (opcode - 0x82)); break;  // EXT4
            case 'R':                                                // REDUCE
            case 0x81:                                               // NEWOBJ
            case 0x92: {                                             // NEWOBJ_EX, whose third is keyword arguments
                const Values call = popLast(opcode == 0x92 ? 3 : 2);
                push({.kind = Kind::call, .callee = call[0], .arguments = call[1]});
                if (opcode == 0x92) top().state = call[2];
                break;
            }
            case 'o': push({.kind = Kind::call, .items = popMarked()}); break;      // OBJ
            case 'Q': push({.kind = Kind::persistent, .arguments = pop()}); break;  // BINPERSID
            case 'b': {                                                             // BUILD
                const PickleValue* state = pop();
                if (top().kind == Kind::call) top().state = state;
                break;
            }
            default: return false;
        }
        return true;
    }

    bool arrange(int opcode) {
        switch (opcode) {
            case 0x80:  // PROTO
                if (const std::int64_t protocol = number(1); protocol > 5)
                    throw InputError(fmt::format("pickle protocol {} is not supported", protocol));
                break;
            case 0x95: number(8); break;                       // FRAME
            case 0x98: break;                                  // READONLY_BUFFER
            case '(': marks_.push_back(stack_.size()); break;  // MARK
            case '0': pop(); break;                            // POP
            case '1': popMarked(); break;                      // POP_MARK
            case '2': stack_.push_back(&top()); break;         // DUP
            case 'q': remember(number(1)); break;              // BINPUT
            case 'r': remember(number(4)); break;              // LONG_BINPUT
            case 0x94: remember(std::ssize(memo_)); break;     // MEMOIZE
            case 'h': recall(number(1)); break;                // BINGET
            case 'j': recall(number(4)); break;                // LONG_BINGET
            default: return false;
        }
        return true;
    }

    std::string bytes(std::int64_t count) {
        if (count < 0 || count > bytesLeft_) throwTruncated();
        bytesLeft_ -= count;
        return stream_.text(count);
    }

    /// Little-endian, of up to eight bytes. Only one of eight can be negative.
    std::int64_t number(std::int64_t width) { return static_cast<std::int64_t>(unsignedOf(bytes(width))); }

    std::string line() {
        constexpr std::size_t longestLine = 1 << 16;
        std::string text;
        while (!text.ends_with('\n')) {
            if (text.size() == longestLine) throwBadPickle("a name does not end");
            text += bytes(1);
        }
        text.pop_back();
        return text;
    }

    void push(PickleValue value) {
        if (values_.size() == mostValues) throwTooMany();
        stack_.push_back(&values_.emplace_back(std::move(value)));
    }

    void pushOtherAfter(std::int64_t skippedBytes) {
        bytes(skippedBytes);
        stack_.push_back(other_);
    }

    void pushInteger(std::int64_t value) { push({.kind = Kind::integer, .integer = value}); }

    void pushSigned(std::int64_t width) {
        if (width > 8) return pushOtherAfter(width);
        const std::int64_t unusedBits = (64 - 8 * width) % 64;
        pushInteger(number(width) << unusedBits >> unusedBits);
    }

    void pushDecimal(std::string_view digits) {
        if (digits.ends_with('L')) digits.remove_suffix(1);
        const auto value = parseNumber<std::int64_t>(digits);
        value ? pushInteger(*value) : stack_.push_back(other_);
    }

    void pushGlobal(const std::string& module, const std::string& name) {
        push(
            {.kind = Kind::global, .text = module.size() + name.size() < longestGlobalName ? module + '.' + name : ""});
    }

    void requireOnStack(std::size_t count) const {
        if (stack_.size() < (marks_.empty() ? 0 : marks_.back()) + count)
            throwBadPickle("an opcode lacks its operands");
    }

    PickleValue& top() {
        requireOnStack(1);
        return *stack_.back();
    }

    Values popLast(std::size_t count) {
        requireOnStack(count);
        Values last(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return last;
    }

    const PickleValue* pop() { return popLast(1).front(); }

    Values popMarked() {
        if (marks_.empty()) throwBadPickle("an opcode lacks its mark");
        Values marked = popLast(stack_.size() - marks_.back());
        marks_.pop_back();
        return marked;
    }

    static Values pairs(Values values) {
        if (values.size() % 2 != 0) throwBadPickle("a key has no value");
        return values;
    }

    void extend(Values PickleValue::*member, const Values& more) {
        if (top().kind != Kind::collection && top().kind != Kind::call)
            throwBadPickle("it adds items to a plain value");
        Values& values = top().*member;
        values.insert(values.end(), more.begin(), more.end());
    }

    void remember(std::int64_t key) {
        if (memo_.size() == mostValues) throwTooMany();
        memo_[key] = &top();
    }

    void recall(std::int64_t key) {
        const auto found = memo_.find(key);
        if (found == memo_.end()) throwBadPickle("it refers to a value that it has not made");
        stack_.push_back(found->second);
    }

    Unpacker& stream_;
    std::int64_t bytesLeft_;
    std::deque<PickleValue>& values_;
    PickleValue* other_;  ///< Shared by all values of that kind.
    std::vector<PickleValue*> stack_;
    std::vector<std::size_t> marks_;
    std::map<std::int64_t, PickleValue*> memo_;
};

}  // namespace

const PickleValue PickleValue::none;

Pickle::Pickle(Unpacker& stream, std::int64_t mostBytes) : root_(Machine(stream, mostBytes, values_).run()) {}

}  // namespace cuscope::io
