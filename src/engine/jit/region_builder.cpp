#include "engine/jit/region_builder.hpp"

#include "engine/jit/cycle_recorder.hpp"
#include "ir/simplify.hpp"

namespace pzsim::jit {
namespace {

constexpr size_t max_nodes = 2000;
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
    Explorer(const MachineSpec& spec, CodeCache& code, StateTable& states, const profile::Ledger* ledger)
        : spec_(spec), pipeline_(spec.pipeline), code_(code), states_(states), ledger_(ledger) {}

    Graph explore(Point entry) {
        graph_.entry = entry;
        graph_.start = {.exists = true, .kind = Exit::Surprise, .count = 1, .point = entry};
        enter(graph_.start, *code_.find(entry.pc), 0, states_[entry.state]);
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
        std::optional<Question> question{};
        std::optional<bool> jumps{}; // if the answers settle that
        PipelineState after{};
        Cost cost{};
        Tally tally{};
    };

    // Makes the edge lead to the first cycle from `state` that has something to do, unless there is no room for it.
    void enter(Edge& edge, CachedInstruction& next, Address caller, PipelineState state, Answers answers = {}) {
        if (state.slot.is_open() && next.is_illegal_in_slot) return;
        Tally waiting_tally;
        for (Cost waiting;; answers.clear()) {
            Cycle cycle{&next, caller, answers, {}, {}, state};
            RecordedCycle recorded = record_cycle(pipeline_, code_, next, cycle.after, answers);
            if (recorded.outcome >= RecordedCycle::Undecoded) {
                edge.kind = recorded.outcome == RecordedCycle::TooLong ? Exit::BackOut : Exit::Surprise;
                if (!edge.cost.is_zero() && !next.probed) edge.kind = Exit::Direct;
                return;
            }
            cycle.cost = recorded.cost;
            if (ledger_ != nullptr) cycle.tally = tally_of(cycle.cost, next.pc, ledger_->payer(state, next.pc));
            if (recorded.outcome == RecordedCycle::Waits) {
                waiting.add(cycle.cost);
                waiting_tally.add(cycle.tally);
                state = cycle.after;
                continue;
            }

            const bool executes = recorded.outcome == RecordedCycle::Executes;
            if (ledger_ != nullptr && executes && answers.empty() && !profile::Ledger::needs_last_executed(state))
                state.last_executed = 0; // it can cost no more, so paths may meet
            if (recorded.outcome == RecordedCycle::Asks) cycle.question = recorded.question;
            cycle.jumps = recorded.jumps;
            Node node{executes ? &next : nullptr, {next.pc, states_.id_of(state)}, std::move(recorded.program)};
            node.may_be_entered = answers.empty() && caller == 0;
            if (const int found = find_or_add(std::move(node), std::move(cycle)); found != none) {
                edge.node = found;
                edge.cost.add(waiting);
                edge.tally.add(waiting_tally);
            }
            return;
        }
    }

    int find_or_add(Node node, Cycle cycle) {
        std::vector<size_t>& at_pc = nodes_at_[key_of(node.point.pc, cycle.caller)];
        size_t versions = 0;
        for (const size_t known : at_pc) {
            if (graph_.nodes[known].point.state == node.point.state && cycles_[known].answers == cycle.answers)
                return int(known);
            const bool is_same_way = cycles_[known].after.slot.jump == cycle.after.slot.jump;
            versions += graph_.nodes[known].instruction != nullptr && is_same_way ? 1 : 0;
        }
        has_answers_ |= cycle.question.has_value();
        const size_t most_versions = has_answers_ ? max_versions_with_answers : max_versions;
        if ((node.instruction != nullptr && versions >= most_versions) || graph_.nodes.size() == max_nodes) return none;
        at_pc.empty() && cycle.caller == 0 ? code_.note_translation(*cycle.next) : code_.note_dependence(*cycle.next);
        at_pc.push_back(graph_.nodes.size());
        unexplored_.push_back(graph_.nodes.size());
        graph_.nodes.push_back(std::move(node));
        cycles_.push_back(std::move(cycle));
        return int(at_pc.back());
    }

    void add_edges(size_t node) {
        if (cycles_[node].question) return add_answers(node);
        if (graph_.nodes[node].instruction != nullptr) return add_successors(node);
        const Cycle cycle = cycles_[node];
        const Point point{cycle.next->pc, states_.id_of(cycle.after)};
        // The engine would take a direct exit for a new arrival at a probe.
        Edge edge{true, cycle.next->probed ? Exit::BackOut : Exit::Direct, 1, none, point, cycle.cost, cycle.tally};
        enter(edge, *cycle.next, cycle.caller, cycle.after);
        graph_.nodes[node].onward = edge;
    }

    void add_answers(size_t node) {
        const Question question = *cycles_[node].question;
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
        Answers answers = cycles_[node].answers;
        answers.push_back(answer);
        enter(edge, *cycles_[node].next, cycles_[node].caller, states_[edge.point.state], std::move(answers));
        graph_.nodes[node].edge(answer) = edge;
    }

    void add_successors(size_t node) {
        const CachedInstruction& instruction = *graph_.nodes[node].instruction;
        if (cycles_[node].after.slot.is_taken()) return add_delayed_jump(node);
        const ir::Ops program = instruction.program;
        const MicroOp* jump = ir::jump_of(program);
        std::optional<uint64_t> condition = jump == nullptr ? 0 : ir::constant_value(program, jump->input[0]);
        if (const std::optional<bool> jumps = cycles_[node].jumps) condition = *jumps;

        if (condition != 0) {
            std::optional<Address> target;
            if (const auto known = ir::constant_value(program, jump->input[1])) target = Address(*known);
            if (instruction.has_delay_slot) target = instruction.pc + instruction.length;
            if (!target && condition == 1 && cycles_[node].caller != 0) return add_return(node, true);
            const Edge edge = successor(node, true, target, instruction.jumps);
            graph_.nodes[node].jump = edge;
        }
        if (condition.value_or(0) == 0) {
            const uint32_t count = instruction.executions - instruction.jumps;
            const Edge edge = successor(node, false, instruction.pc + instruction.length, count);
            graph_.nodes[node].onward = edge;
        }
    }

    void add_delayed_jump(size_t node) {
        const DelaySlot slot = cycles_[node].after.slot;
        const bool is_computed = graph_.nodes[node].ends_computed_jump = slot.jump == DelaySlot::Jump::Computed;
        if (is_computed && cycles_[node].caller != 0) return add_return(node, false);
        const Edge edge = successor(node, false, is_computed ? std::nullopt : std::optional{slot.target},
                                    cycles_[node].next->executions);
        graph_.nodes[node].onward = edge;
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
        if (cycles_[node].after.slot.is_taken()) return code_.find(executed.pc - executed.length);
        return jumped && !executed.has_delay_slot ? &executed : nullptr;
    }

    Edge successor(size_t node, bool jumped, std::optional<Address> pc, uint32_t count) {
        const CachedInstruction& executed = *cycles_[node].next;
        PipelineState state = cycles_[node].after;
        CycleRecorder recorder{code_, executed, cycles_[node].answers};
        pipeline_.complete(state, executed.timing, jumped, recorder);
        const Cost events = recorder.take_events();
        Tally tally;
        if (ledger_ != nullptr) {
            tally = cycles_[node].tally + tally_of(events, executed.pc, executed.pc);
            tally.crossing = ledger_->leave(state, {executed, jumped, cycles_[node].after.slot}, pc);
        }
        const Point point{pc.value_or(0), states_.id_of(state)};
        Edge edge{true, pc ? Exit::Direct : Exit::Indirect, count, none, point, cycles_[node].cost + events, tally};
        if (tally.crossing.kind != profile::Crossing::None) return edge;

        const CachedInstruction* jump = leaving_jump(node, jumped);
        CachedInstruction* target = pc && count > 0 ? code_.find(*pc) : nullptr;
        if (target != nullptr && !code_.may_run(*target)) target = nullptr;
        if (target == nullptr || target->needs_reference || target->probed || target->executions == 0) return edge;
        Address caller = cycles_[node].caller;
        if (jump != nullptr && is_call(*jump)) {
            if (caller != 0 || ledger_ != nullptr || !is_small_leaf(*pc)) return edge;
            caller = executed.pc + executed.length;
        }
        if (jump != nullptr && caller == 0 && target->translations >= max_copies && !nodes_at_.contains(*pc))
            return edge;
        enter(edge, *target, caller, state);
        if (edge.node == none && graph_.nodes.size() == max_nodes) graph_.cut_off.push_back(point);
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
            if (instruction->needs_reference || (instruction->jumps > 0 && is_call(*instruction))) return false;
            if (instruction->jumps > 0 && instruction->timing.target != 0) reach(instruction->timing.target);
            if (instruction->jumps < instruction->executions) reach(instruction->pc + instruction->length);
        }
        return reached.size() <= longest_leaf;
    }

    static uint64_t key_of(Address pc, Address caller) { return uint64_t{caller} << 32 | pc; }
    bool is_call(const CachedInstruction& jump) const { return jump.writes.contains(spec_.core().return_address); }

    const MachineSpec& spec_;
    const Pipeline& pipeline_;
    CodeCache& code_;
    StateTable& states_;
    const profile::Ledger* ledger_;
    Graph graph_;
    std::vector<Cycle> cycles_; // one for each node
    std::unordered_map<uint64_t, std::vector<size_t>> nodes_at_;
    std::vector<size_t> unexplored_;
    std::vector<std::pair<size_t, bool>> unusual_;
    bool has_answers_ = false;
};

} // namespace

Graph explore(const MachineSpec& spec, CodeCache& code, StateTable& states, Point entry,
              const profile::Ledger* ledger) {
    return Explorer{spec, code, states, ledger}.explore(entry);
}

} // namespace pzsim::jit
