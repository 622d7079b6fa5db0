#include "engine/jit/region_builder.hpp"

#include "engine/jit/cycle_recorder.hpp"
#include "ir/simplify.hpp"

namespace pzsim::jit {
namespace {

constexpr size_t max_nodes = 2000;
constexpr size_t usual_nodes = 128;
constexpr size_t max_versions = 4; // of one instruction in a region, on its usual paths
constexpr size_t max_versions_with_answers = 24;
// A later region may copy the code of earlier ones, since it knows more of the paths; but not without end.
constexpr uint8_t max_copies = 6;
constexpr size_t longest_leaf = 40; // instructions of a function that is copied into its callers
// Each line of a cache misses once, which says nothing of what is to come.
constexpr uint8_t least_telling_answers = 3;

// Of one cycle. Its stall goes to `payer`, and all else to the instruction that is next.
Tally tally_of(const Cost& cost, Address next, Address payer) {
    Tally tally;
    int32_t retired = cost.cycles;
    for (uint32_t n = 0; n < counter_count; ++n) {
        if (cost.counts[n] != 0) tally.add({n < stall_count ? payer : next, n, uint32_t(cost.counts[n])});
        if (n < stall_count) retired -= cost.counts[n];
    }
    if (retired > 0) tally.add({next, profile::retired, 1});
    return tally;
}

class Explorer {
public:
    Explorer(const MachineSpec& spec, CodeCache& code, StateTable& states, const Scope& scope)
        : spec_(spec), code_(code), states_(states), ledger_(scope.ledger), has_fast_code_(scope.has_fast_code),
          recorder_(spec.pipeline, code, states) {
        graph_.nodes.reserve(usual_nodes);
        cycles_.reserve(usual_nodes);
        last_in_bucket_.fill(none);
    }

    Graph explore(Point entry) {
        graph_.entry = entry;
        graph_.start = {.exists = true, .kind = Exit::Surprise, .count = 1, .point = entry};
        enter(graph_.start, *code_.find(entry.pc), 0, entry.state);
        // Unusual answers come last, so that they take no room from the usual paths.
        for (size_t deferred = 0; !unexplored_.empty() || deferred < unusual_.size();) {
            if (unexplored_.empty()) {
                const auto [node, answer] = unusual_[deferred++];
                follow_answer(node, answer);
                continue;
            }
            const size_t node = unexplored_.back();
            unexplored_.pop_back();
            add_edges(node);
        }
        return std::move(graph_);
    }

private:
    // What is known of a node's cycle, beyond the node itself.
    struct Cycle {
        CachedInstruction* next;
        Address caller; // where the call returns to that this lies in, or 0
        Answers answers;
        int earlier; // the node before it in its bucket
        RecordedCycle recorded;
        Tally tally;
    };

    // Makes the edge lead to the first cycle from `state` that has something to do, unless there is no room for it.
    void enter(Edge& edge, CachedInstruction& next, Address caller, StateId state, Answers answers = {}) {
        if (states_[state].slot.is_open() && next.is_illegal_in_slot) return;
        Tally waiting_tally;
        for (Cost waiting;; answers = {}) {
            const RecordedCycle& recorded = recorder_.record(next, state, answers);
            if (recorded.outcome >= RecordedCycle::Undecoded) {
                edge.kind = recorded.outcome == RecordedCycle::TooLong ? Exit::BackOut : Exit::Surprise;
                if (!edge.cost.is_zero() && !next.probed) edge.kind = Exit::Direct;
                return;
            }
            Tally tally;
            if (ledger_ != nullptr) tally = tally_of(recorded.cost, next.pc, ledger_->payer(states_[state], next.pc));
            if (recorded.outcome == RecordedCycle::Waits) {
                waiting.add(recorded.cost);
                waiting_tally.add(tally);
                state = recorded.after;
                continue;
            }

            if (ledger_ != nullptr && recorded.outcome == RecordedCycle::Executes && answers.empty())
                state = without_needless_past(state);
            const bool ends_copy =
                is_checked() && answers.empty() && !cycles_.empty() && has_fast_code_({next.pc, state});
            if (ends_copy) {
                edge.kind = Exit::Direct;
                edge.point.state = state;
            } else {
                edge.node = find_or_add(next, caller, state, answers, recorded, std::move(tally));
            }
            if ((ends_copy || edge.node != none) && waiting.cycles > 0) {
                edge.cost.add(waiting);
                edge.tally.add(waiting_tally);
            }
            return;
        }
    }

    // Once the last instruction can cost no more, paths may meet.
    StateId without_needless_past(StateId id) {
        PipelineState state = states_[id];
        if (!profile::Ledger::needs_last_executed(state)) state.last_executed = 0;
        return states_.id_of(state, id);
    }

    // The first node of that instruction and that call, going back from `node` in its bucket.
    int next_at(int node, Address pc, Address caller) const {
        while (node != none && (cycles_[node].next->pc != pc || cycles_[node].caller != caller))
            node = cycles_[node].earlier;
        return node;
    }
    int& bucket(Address pc) { return last_in_bucket_[pc / 2 % last_in_bucket_.size()]; }

    int find_or_add(CachedInstruction& next, Address caller, StateId state, Answers answers,
                    const RecordedCycle& recorded, Tally&& tally) {
        const int last = next_at(bucket(next.pc), next.pc, caller);
        size_t versions = 0;
        for (int known = last; known != none; known = next_at(cycles_[known].earlier, next.pc, caller)) {
            if (graph_.nodes[known].point.state == state && cycles_[known].answers == answers) return known;
            const bool is_same_way = slot_in(known).jump == states_[recorded.after].slot.jump;
            versions += graph_.nodes[known].instruction != nullptr && is_same_way ? 1 : 0;
        }
        has_answers_ |= recorded.outcome == RecordedCycle::Asks;
        const bool executes = recorded.outcome == RecordedCycle::Executes;
        const size_t most_versions = has_answers_ ? max_versions_with_answers : max_versions;
        if ((executes && versions >= most_versions) || graph_.nodes.size() == max_nodes) return none;
        last == none&& caller == 0 && !is_checked() ? code_.note_translation(next) : code_.note_dependence(next);

        const auto added = int(graph_.nodes.size());
        Node& node = graph_.nodes.emplace_back();
        node.instruction = executes ? &next : nullptr;
        node.point = {next.pc, state};
        node.timing.assign(recorded.program.begin(), recorded.program.end());
        node.may_be_entered = answers.empty() && caller == 0;
        cycles_.push_back({&next, caller, answers, std::exchange(bucket(next.pc), added), recorded, std::move(tally)});
        unexplored_.push_back(size_t(added));
        return added;
    }

    // That the node's instruction lies in.
    const DelaySlot& slot_in(size_t node) const { return states_[cycles_[node].recorded.after].slot; }

    void add_edges(size_t node) {
        if (cycles_[node].recorded.outcome == RecordedCycle::Asks) return add_answers(node);
        if (graph_.nodes[node].instruction != nullptr) return add_successors(node);
        const Cycle cycle = cycles_[node];
        const Point point{cycle.next->pc, cycle.recorded.after};
        // The engine would take a direct exit for a new arrival at a probe.
        Edge edge{true,       cycle.next->probed ? Exit::BackOut : Exit::Direct, 1, none, point, cycle.recorded.cost,
                  cycle.tally};
        enter(edge, *cycle.next, cycle.caller, point.state);
        graph_.nodes[node].onward = edge;
    }

    void add_answers(size_t node) {
        const Question question = cycles_[node].recorded.question;
        const std::array<uint8_t, 2> seen = cycles_[node].next->answers[size_t(question)];
        const std::optional<bool> usual = usual_answer(question);
        for (const bool answer : {false, true}) {
            const bool is_unusual = usual == !answer;
            const bool is_expected = seen[answer] >= least_telling_answers ||
                                     (!is_unusual && (seen[answer] > 0 || seen[!answer] < least_telling_answers));
            const uint32_t count = !is_expected ? 0 : !usual ? 1U + seen[answer] : is_unusual ? 1 : 2;
            graph_.nodes[node].edge(answer) = {true, is_expected ? Exit::BackOut : Exit::Surprise, count, none,
                                               graph_.nodes[node].point};
            if (is_expected && is_unusual) unusual_.emplace_back(node, answer);
            if (is_expected && !is_unusual) follow_answer(node, answer);
        }
    }

    void follow_answer(size_t node, bool answer) {
        Edge edge = graph_.nodes[node].edge(answer);
        enter(edge, *cycles_[node].next, cycles_[node].caller, edge.point.state, cycles_[node].answers.with(answer));
        graph_.nodes[node].edge(answer) = edge;
    }

    void add_successors(size_t node) {
        const CachedInstruction& instruction = *graph_.nodes[node].instruction;
        if (slot_in(node).is_taken()) return add_delayed_jump(node);
        const ir::Ops program = instruction.program;
        const MicroOp* jump = ir::jump_of(program);
        std::optional<uint64_t> condition = jump == nullptr ? 0 : ir::constant_value(program, jump->input[0]);
        if (const std::optional<bool> jumps = cycles_[node].recorded.jumps) condition = *jumps;

        if (condition != 0) {
            std::optional<Address> target;
            if (const auto known = ir::constant_value(program, jump->input[1])) target = Address(*known);
            if (instruction.has_delay_slot) target = instruction.pc + instruction.length;
            if (!target && condition == 1 && cycles_[node].caller != 0) return add_return(node, true);
            graph_.nodes[node].jump = successor(node, true, target, instruction.jumps);
        }
        if (condition.value_or(0) == 0) {
            const uint32_t count = instruction.executions - instruction.jumps;
            graph_.nodes[node].onward = successor(node, false, instruction.pc + instruction.length, count);
        }
    }

    void add_delayed_jump(size_t node) {
        const DelaySlot slot = slot_in(node);
        const bool is_computed = graph_.nodes[node].ends_computed_jump = slot.jump == DelaySlot::Jump::Computed;
        if (is_computed && cycles_[node].caller != 0) return add_return(node, false);
        graph_.nodes[node].onward = successor(node, false, is_computed ? std::nullopt : std::optional{slot.target},
                                              cycles_[node].next->executions);
    }

    void add_return(size_t node, bool jumped) {
        const Address caller = std::exchange(cycles_[node].caller, 0);
        const Edge elsewhere = successor(node, jumped, std::nullopt, 0);
        const Edge back = successor(node, jumped, caller, 1);
        cycles_[node].caller = caller;
        graph_.nodes[node].expected_target = caller;
        graph_.nodes[node].jump = elsewhere;
        graph_.nodes[node].onward = back;
    }

    // The instruction that takes control elsewhere at the end of this node's cycle, or null.
    const CachedInstruction* leaving_jump(size_t node, bool jumped) const {
        const CachedInstruction& executed = *cycles_[node].next;
        if (slot_in(node).is_taken()) return code_.find(executed.pc - executed.length);
        return jumped && !executed.has_delay_slot ? &executed : nullptr;
    }

    Edge successor(size_t node, bool jumped, std::optional<Address> pc, uint32_t count) {
        const CachedInstruction& executed = *cycles_[node].next;
        const RecordedCycle& recorded = cycles_[node].recorded;
        states_.copy(recorded.after, state_);
        const Cost& events = recorder_.complete(state_, executed, jumped);
        Edge edge{true, pc ? Exit::Direct : Exit::Indirect, count, none, {}, recorded.cost + events};
        if (ledger_ != nullptr) {
            edge.tally = cycles_[node].tally + tally_of(events, executed.pc, executed.pc);
            edge.tally.crossing = ledger_->leave(state_, {executed, jumped, slot_in(node)}, pc);
        }
        edge.point = {pc.value_or(0), states_.id_of(state_, recorded.after)};
        if (executed.hands_over) edge.kind = pc ? Exit::Handover : Exit::IndirectHandover;
        if (executed.hands_over || edge.tally.crossing.kind != profile::Crossing::None) return edge;

        const CachedInstruction* jump = leaving_jump(node, jumped);
        CachedInstruction* target = pc && count > 0 ? code_.find(*pc) : nullptr;
        if (target != nullptr && !code_.may_run(*target)) target = nullptr;
        if (target == nullptr || !can_translate(*target, ledger_) || target->probed || target->executions == 0)
            return edge;
        Address caller = cycles_[node].caller;
        if (jump != nullptr && is_call(*jump)) {
            if (caller != 0 || ledger_ != nullptr || is_checked() || !is_small_leaf(*pc)) return edge;
            caller = executed.pc + executed.length;
        }
        if (jump != nullptr && caller == 0 && !is_checked() && target->translations >= max_copies &&
            next_at(bucket(*pc), *pc, 0) == none)
            return edge;
        enter(edge, *target, caller, edge.point.state);
        return edge;
    }

    // Judged by the paths that have run so far.
    bool is_small_leaf(Address entry) {
        std::vector<Address> reached{entry};
        const auto reach = [&](Address pc) {
            if (std::ranges::count(reached, pc) == 0) reached.push_back(pc);
        };
        for (size_t n = 0; n < reached.size() && reached.size() <= longest_leaf; ++n) {
            const CachedInstruction* instruction = code_.find(reached[n]);
            if (instruction == nullptr || instruction->executions == 0) continue;
            if (instruction->needs_reference || instruction->hands_over) return false;
            if (instruction->jumps > 0 && is_call(*instruction)) return false;
            if (instruction->jumps > 0 && instruction->timing.target != 0) reach(instruction->timing.target);
            if (instruction->jumps < instruction->executions) reach(instruction->pc + instruction->length);
        }
        return reached.size() <= longest_leaf;
    }

    bool is_checked() const { return has_fast_code_ != nullptr; }
    bool is_call(const CachedInstruction& jump) const { return jump.writes.contains(spec_.core().return_address); }

    const MachineSpec& spec_;
    CodeCache& code_;
    StateTable& states_;
    const profile::Ledger* ledger_;
    const std::function<bool(Point)>& has_fast_code_;
    CycleRecorder recorder_;
    PipelineState state_; // of the successor that is being made
    Graph graph_;
    std::vector<Cycle> cycles_; // one for each node
    std::array<int, 512> last_in_bucket_{};
    std::vector<size_t> unexplored_;
    std::vector<std::pair<size_t, bool>> unusual_;
    bool has_answers_ = false;
};

} // namespace

Graph explore(const MachineSpec& spec, CodeCache& code, StateTable& states, Point entry, const Scope& scope) {
    return Explorer{spec, code, states, scope}.explore(entry);
}

} // namespace pzsim::jit
