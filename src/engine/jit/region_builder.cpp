#include "engine/jit/region_builder.hpp"

#include "ir/simplify.hpp"

namespace pzsim::jit {
namespace {

constexpr size_t max_nodes = 2000;
constexpr size_t max_versions = 4; // of one instruction in a region
// A later region may copy the code of earlier ones, since it knows more of the paths; but not without end.
constexpr uint8_t max_copies = 6;

class Explorer {
public:
    Explorer(const MachineSpec& spec, CodeCache& code, StateTable& states)
        : spec_(spec), pipeline_(spec.pipeline), code_(code), states_(states) {}

    Graph explore(Point entry) {
        graph_.entry = entry;
        graph_.start = {.exists = true, .count = 1, .point = entry};
        enter(graph_.start, *code_.find(entry.pc), states_[entry.state]);
        while (!unexplored_.empty()) {
            const int node = unexplored_.back();
            unexplored_.pop_back();
            add_edges(size_t(node));
        }
        return std::move(graph_);
    }

private:
    StateId id_of(PipelineState& state) {
        pipeline_.normalise(state);
        return states_.id_of(state);
    }

    // Makes the edge lead to a node for `target`, unless that has too many already.
    void enter(Edge& edge, CachedInstruction& target, PipelineState state) {
        Cost waiting;
        for (PipelineState ahead = state;; state = ahead) {
            const Stall cause = pipeline_.tick(ahead, target.timing);
            if (cause == Stall::None) break;
            ++waiting.cycles;
            ++waiting.stalls[size_t(cause)];
        }
        const StateId ready = id_of(state);
        std::vector<int>& versions = nodes_at_[target.pc];
        auto known = std::ranges::find(versions, ready, [&](int n) { return graph_.nodes[size_t(n)].point.state; });
        if (known == versions.end()) {
            if (versions.size() == max_versions || graph_.nodes.size() == max_nodes) return;
            if (versions.empty()) code_.note_translation(target);
            known = versions.insert(known, int(graph_.nodes.size()));
            unexplored_.push_back(*known);
            graph_.nodes.push_back({&target, {target.pc, ready}});
        }
        edge.node = *known;
        edge.cost.add(waiting);
    }

    Edge edge_to(std::optional<Address> pc, PipelineState state, uint32_t count, bool may_follow, bool is_jump) {
        Edge edge{true, !pc, count, none, {pc.value_or(0), id_of(state)}, {.cycles = 1}};
        CachedInstruction* target = pc && may_follow && count > 0 ? code_.find(*pc) : nullptr;
        if (target == nullptr || target->needs_reference || target->probed || target->executions == 0) return edge;
        if (is_jump && target->translations >= max_copies && !nodes_at_.contains(*pc)) return edge;
        enter(edge, *target, state);
        return edge;
    }

    void add_edges(size_t node) {
        const CachedInstruction& instruction = *graph_.nodes[node].instruction;
        const ir::Program& program = instruction.program;
        PipelineState state = states_[graph_.nodes[node].point.state];
        pipeline_.tick(state, instruction.timing);

        const auto jump = std::ranges::find(program, Opcode::JumpIf, &MicroOp::opcode);
        const auto condition = jump == program.end() ? 0 : ir::constant_value(program, jump->input[0]);
        if (condition != 0) {
            PipelineState redirected = state;
            pipeline_.redirect(redirected, instruction.timing);
            std::optional<Address> target;
            if (const auto known = ir::constant_value(program, jump->input[1])) target = Address(*known);
            const Edge edge = edge_to(target, redirected, instruction.jumps, !is_call(instruction), true);
            graph_.nodes[node].jump = edge;
        }
        if (condition.value_or(0) == 0) {
            const uint32_t count = instruction.executions - instruction.jumps;
            const Edge edge = edge_to(instruction.pc + instruction.length, state, count, true, false);
            graph_.nodes[node].onward = edge;
        }
    }

    bool is_call(const CachedInstruction& jump) const { return jump.writes.contains(spec_.core().return_address); }

    const MachineSpec& spec_;
    const Pipeline& pipeline_;
    CodeCache& code_;
    StateTable& states_;
    Graph graph_;
    std::unordered_map<Address, std::vector<int>> nodes_at_;
    std::vector<int> unexplored_;
};

} // namespace

Graph explore(const MachineSpec& spec, CodeCache& code, StateTable& states, Point entry) {
    return Explorer{spec, code, states}.explore(entry);
}

} // namespace pzsim::jit
