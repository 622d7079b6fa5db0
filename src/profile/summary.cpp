#include "profile/summary.hpp"

#include "machine/pipeline_settings.hpp"
#include "profile/loop_finder.hpp"

#include <fmt/core.h>

namespace pzsim::profile {
namespace {

class Summariser {
public:
    Summariser(const Ledger& ledger, const FunctionNames& names, System& system, const SourceMap& sources)
        : ledger_(ledger), tree_(ledger.tree), names_(names), system_(system), pipeline_(system.spec.pipeline),
          sources_(sources), counts_(ledger.instructions.begin(), ledger.instructions.end()) {}

    Profile run() {
        sum_subtrees();
        add_counters();
        add_functions();
        add_instructions();
        add_lines();
        add_calls();
        add_frames();
        add_units();
        add_hottest_loop();
        return std::move(profile_);
    }

private:
    Counters named(const Counts& counts) const {
        Counters counters{cycles_of(counts), counts[retired], {}};
        for (size_t n = 0; n < causes_.size(); ++n)
            if (counts[n] > 0) counters.stalls[causes_[n]] = counts[n];
        for (size_t n = stall_count; n < counter_count; ++n)
            if (counts[n] > 0) counters.events[std::string{event_names[n - stall_count]}] = counts[n];
        return counters;
    }

    void sum_subtrees() {
        subtrees_.resize(tree_.contexts.size());
        for (size_t n = subtrees_.size(); n-- > 1;) {
            add(subtrees_[n], tree_.contexts[n].self);
            add(subtrees_[tree_.contexts[n].parent], subtrees_[n]);
        }
    }

    void add_counters() {
        profile_.counters = named(subtrees_[CallTree::root]);
        for (const std::string& cause : causes_) profile_.counters.stalls.try_emplace(cause);
        for (const Event event : pipeline_.events())
            profile_.counters.events.try_emplace(std::string{event_names[size_t(event) - stall_count]});
    }

    void add_functions() {
        struct Sums {
            FunctionId id;
            Counts self{}, total{};
        };
        std::map<FunctionId, Sums> by_id;
        for (size_t n = 1; n < subtrees_.size(); ++n) {
            const CallTree::Context& context = tree_.contexts[n];
            if (cycles_of(subtrees_[n]) == 0) continue;
            Sums& sums = by_id.try_emplace(context.function, Sums{context.function}).first->second;
            add(sums.self, context.self);
            if (!context.is_repeat) add(sums.total, subtrees_[n]);
        }
        std::vector<Sums> sorted;
        sorted.reserve(by_id.size());
        for (const auto& [id, sums] : by_id) sorted.push_back(sums);
        std::ranges::stable_sort(sorted, std::greater{}, [](const Sums& sums) { return cycles_of(sums.self); });
        for (const Sums& sums : sorted) {
            const auto entry = Address(ledger_.functions.range(sums.id).begin);
            const CodePlace place = sources_.places(entry).back();
            const std::string& name = names_.at(entry);
            const auto first = counts_.lower_bound(entry);
            indices_[sums.id] = profile_.functions.size();
            profile_.functions.push_back(
                {name.empty() ? fmt::format("0x{:08x}", first == counts_.end() ? entry : first->first) : name, entry,
                 place.file, place.line, 0, named(sums.self), named(sums.total)});
        }
    }

    std::string unit_of(const CachedInstruction& instruction) const {
        if (instruction.timing.busy_cause >= Stall::FirstUnit) return causes_.at(size_t(instruction.timing.busy_cause));
        return std::string{
            class_names.at(instruction.record == nullptr ? illegal_class : size_t(instruction.record->timing))};
    }

    void add_instructions() {
        for (const auto& [pc, counts] : counts_) {
            const CachedInstruction& code = system_.code.peek(pc);
            const size_t function = indices_.at(ledger_.functions.at(pc));
            const Profile::Instruction& added = profile_.instructions.emplace_back(Profile::Instruction{
                pc, code.length, function,
                code.length == 0 ? "(no code)" : system_.spec.instructions.disassemble(code.word, pc), unit_of(code),
                sources_.places(pc), named(counts)});
            if (counts[retired] > 0) profile_.functions[function].operations[added.unit] += counts[retired];
        }
    }

    void add_lines() {
        std::map<std::tuple<std::string, uint32_t, std::string>, Counts> lines;
        for (const Profile::Instruction& instruction : profile_.instructions)
            if (const CodePlace& place = instruction.places.front(); !place.file.empty())
                add(lines[{place.file, place.line, place.function}], counts_.at(instruction.pc));
        for (const auto& [key, counts] : lines)
            profile_.lines.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), named(counts)});
        std::ranges::stable_sort(profile_.lines, std::greater{}, [](const auto& line) { return line.self.cycles; });
    }

    std::optional<size_t> index_of(ContextId context) const {
        const auto found = indices_.find(tree_.contexts[context].function);
        return found == indices_.end() ? std::nullopt : std::optional{found->second};
    }

    void add_calls() {
        std::map<std::tuple<size_t, Address, size_t>, std::pair<uint64_t, Counts>> calls;
        for (const CallTree::Arc& arc : tree_.arcs) {
            const std::optional<size_t> caller = index_of(arc.from);
            const std::optional<size_t> callee = index_of(arc.to);
            if (!callee || arc.kind == CallTree::Arc::Back) continue;
            profile_.functions[*callee].calls += arc.count;
            if (!caller) continue;
            auto& [count, total] = calls[{*caller, arc.site, *callee}];
            count += arc.count;
            if (arc.kind == CallTree::Arc::First) add(total, subtrees_[arc.to]);
        }
        for (const auto& [key, sums] : calls) {
            const auto [caller, site, callee] = key;
            profile_.calls.push_back({caller, callee, site, sums.first, named(sums.second)});
        }
    }

    // Contexts that differ only in their call sites share a frame.
    void add_frames() {
        std::map<std::pair<std::optional<size_t>, size_t>, size_t> known;
        std::vector<std::optional<size_t>> frame_of(subtrees_.size());
        for (ContextId n = 1; n < subtrees_.size(); ++n) {
            if (cycles_of(subtrees_[n]) == 0) continue;
            const std::optional<size_t> parent = frame_of[tree_.contexts[n].parent];
            const size_t function = indices_.at(tree_.contexts[n].function);
            const auto [entry, is_new] = known.try_emplace({parent, function}, profile_.frames.size());
            if (is_new) profile_.frames.push_back({parent, function});
            frame_of[n] = entry->second;
            profile_.frames[entry->second].self_cycles += cycles_of(tree_.contexts[n].self);
            profile_.frames[entry->second].total_cycles += cycles_of(subtrees_[n]);
        }
    }

    void add_units() {
        std::map<std::string, Profile::Unit> units;
        for (const Profile::Function& function : profile_.functions)
            for (const auto& [name, count] : function.operations)
                units.try_emplace(name, Profile::Unit{name}).first->second.operations += count;
        size_t cause = size_t(Stall::FirstUnit);
        for (const UnitConfig& config : pipeline_.config().units) {
            const auto unit = units.find(causes_[cause++]);
            if (unit == units.end()) continue;
            const double busy = config.overlap ? double(config.interval) / config.count : config.latency;
            unit->second.use = std::min(1.0, busy * double(unit->second.operations) / double(profile_.counters.cycles));
        }
        for (const auto& [name, unit] : units) profile_.units.push_back(unit);
        std::ranges::stable_sort(profile_.units, std::greater{}, &Profile::Unit::operations);
    }

    void add_hottest_loop() {
        const std::optional<FoundLoop> loop =
            find_hottest_loop(counts_, ledger_.functions, system_.spec.core(), system_.code);
        if (!loop) return;
        profile_.hottest_loop = {indices_.at(ledger_.functions.at(loop->first)), loop->first, loop->last,
                                 counts_.at(loop->first)[retired], named(loop->self)};
    }

    const Ledger& ledger_;
    const CallTree& tree_;
    const FunctionNames& names_;
    System& system_;
    const Pipeline& pipeline_;
    const SourceMap& sources_;
    const std::map<Address, Counts> counts_;
    const std::vector<std::string> causes_ = pipeline_.stall_causes();
    std::vector<Counts> subtrees_;                   // by context
    std::unordered_map<FunctionId, size_t> indices_; // of those that have cycles
    Profile profile_{
        .firmware = sources_.image().name(), .machine = system_.spec.name, .has_all_calls = !tree_.is_full()};
};

} // namespace

Profile summarise(const Ledger& ledger, const FunctionNames& names, System& system, const SourceMap& sources) {
    return Summariser{ledger, names, system, sources}.run();
}

} // namespace pzsim::profile
