#include "profile/wording.hpp"
#include "support/escaping.hpp"

#include <fmt/format.h>

#include <utility>

namespace pzsim {
namespace {

// Each name is numbered when it first comes. That also keeps one that begins with "(" from being read as a number.
class Names {
public:
    std::string operator()(const std::string& name) {
        const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size() + 1);
        return fmt::format("({}){}", entry->second, is_new ? " " + (name.empty() ? "???" : printable(name)) : "");
    }

private:
    std::map<std::string, size_t> numbers_;
};

class CallgrindWriter {
public:
    explicit CallgrindWriter(const Profile& profile) : profile_(profile) {
        for (const auto& [cause, cycles] : profile::ranked_stalls(profile.counters)) stalls_.push_back(cause);
        for (const auto& [event, count] : profile.counters.events) events_.push_back(event);
        for (const Profile::Call& call : profile.calls) calls_.emplace(call.site, &call);
    }

    std::string run() {
        text_ = fmt::format("# callgrind format\nversion: 1\ncreator: pzsim\ncmd: {}\ndesc: Machine: {}\n"
                            "positions: instr line\nevents: Cycles Instructions",
                            printable(profile_.firmware), printable(profile_.machine));
        for (const auto* names : {&stalls_, &events_})
            for (const std::string& name : *names) text_ += " " + name;
        text_ += fmt::format("\nsummary: {}\n", costs(profile_.counters));
        for (const Profile::Instruction& instruction : profile_.instructions) add(instruction);
        return text_ + fmt::format("\ntotals: {}\n", costs(profile_.counters));
    }

private:
    std::string costs(const Counters& counters) const {
        std::vector<uint64_t> numbers{counters.cycles, counters.instructions};
        for (const std::string& cause : stalls_) numbers.push_back(profile::count_of(counters.stalls, cause));
        for (const std::string& event : events_) numbers.push_back(profile::count_of(counters.events, event));
        return fmt::format("{}", fmt::join(numbers, " "));
    }

    // Inlined code counts at the line that it was inlined at: callgrind_annotate would split the function otherwise.
    void add(const Profile::Instruction& instruction) {
        const Profile::Function& function = profile_.functions[instruction.function];
        if (std::exchange(function_, &function) != &function)
            text_ += fmt::format("\nfl={}\nfn={}\n", files_(function.file), functions_(function.name));
        const CodePlace& place = instruction.places.back();
        const std::string position =
            fmt::format("0x{:x} {}", instruction.pc, place.file == function.file ? place.line : function.line);
        text_ += fmt::format("{} {}\n", position, costs(instruction.self));

        for (auto [at, end] = calls_.equal_range(instruction.pc); at != end; ++at) {
            const Profile::Call& call = *at->second;
            const Profile::Function& callee = profile_.functions[call.callee];
            if (callee.file != function.file) text_ += fmt::format("cfi={}\n", files_(callee.file));
            text_ += fmt::format("cfn={}\ncalls={} 0x{:x} {}\n{} {}\n", functions_(callee.name), call.count,
                                 callee.address, callee.line, position, costs(call.total));
        }
    }

    const Profile& profile_;
    std::vector<std::string> stalls_, events_;
    std::multimap<Address, const Profile::Call*> calls_;
    Names files_, functions_;
    const Profile::Function* function_ = nullptr;
    std::string text_;
};

} // namespace

std::string profile_as_callgrind(const Profile& profile) {
    return CallgrindWriter{profile}.run();
}

} // namespace pzsim
