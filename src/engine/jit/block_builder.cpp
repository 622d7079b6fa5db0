#include "engine/jit/block_builder.hpp"

#include "engine/jit/call_out.hpp"
#include "engine/jit/loops.hpp"
#include "engine/jit/reordering.hpp"
#include "ir/simplify.hpp"
#include "machine/delay_slot.hpp"

namespace pzsim::jit {
namespace {

// With one more instruction of the greatest length, a block's values still fit ValueId and the spill area.
constexpr size_t max_block_ops = 3000;
constexpr size_t host_registers = 11;
constexpr size_t most_turns = 4;
constexpr size_t max_unrolled_ops = 600;
constexpr uint32_t least_turns = 6; // that a loop must make on average to be unrolled

class BlockBuilder {
public:
    explicit BlockBuilder(PlainMemory& memory) : memory_(memory), checker_(block_, optimiser_, memory) {}

    void begin(Point start) {
        block_.start = start;
        block_.exits.clear();
        block_.checks.clear();
        optimiser_.begin();
        checker_.begin();
        cost_ = {};
        tally_ = {};
        early_.clear();
        is_tested_.clear();
    }

    // Adds all but the node's jump. The model's tables change only once the instruction can no longer back out.
    void add_node(const Node& node, bool is_exact) {
        ir::Program table_writes;
        values_.clear();
        for (MicroOp op : node.timing) {
            for (ValueId& input : op.inputs()) input = values_[input];
            if (op.opcode == Opcode::JumpIf) jump_ = op;
            if (op.opcode == Opcode::WriteTable) table_writes.push_back(op);
            values_.push_back(ir::has_effect(op.opcode) ? 0 : optimiser_.add(op));
        }
        if (node.instruction != nullptr) add_instruction(node, is_exact);
        for (const MicroOp& write : table_writes) optimiser_.add(write);
        if (node.ends_computed_jump)
            jump_.input[1] = optimiser_.add({.opcode = Opcode::Read, .immediate = computed_target_offset});
        if (node.expected_target != 0)
            jump_.input[0] = optimiser_.add(
                {Opcode::NotEqual, 32, 0, 2, {jump_.input[1], optimiser_.constant(node.expected_target)}});
    }

    void add_instruction(const Node& node, bool is_exact) {
        checker_.begin_instruction(*node.instruction, is_exact);
        add_program(node, node.instruction->stack_guard);
        add_program(node, node.instruction->program);
    }

    void add_program(const Node& node, ir::Ops program) {
        const CachedInstruction& instruction = *node.instruction;
        const auto back_out = [&] { return add_exit({Exit::BackOut, node.point, cost_, none, true, tally_}); };
        values_.clear();
        for (MicroOp op : program) {
            for (ValueId& input : op.inputs()) input = values_[input];
            ValueId value = 0;
            if (op.opcode == Opcode::JumpIf) {
                jump_ = op;
            } else if (op.opcode == Opcode::TrapIf || op.opcode == Opcode::Notice) {
                if (needs_test(op.input[0])) optimiser_.add({Opcode::JumpIf, 32, 0, 1, {op.input[0]}, back_out()});
                optimiser_.assume_false(op.input[0]);
            } else if (ir::is_memory_access(op.opcode)) {
                value = calls_out(instruction) ? add_called_access(optimiser_, op, cost_.cycles, back_out())
                                               : checker_.add_access(op, instruction.last_access, back_out);
            } else if (op.opcode == Opcode::Service) {
                value = add_service(optimiser_, op, cost_.cycles, instruction.hands_over, back_out);
            } else {
                value = optimiser_.add(op);
            }
            values_.push_back(value);
        }
    }

    void branch_off(const Node& node, const Edge& edge) {
        if (const ValueId condition = condition_of(node, edge); needs_test(condition)) leave(edge, condition);
    }
    // In place of that, goes from the start of the block to `other` if the edge would be taken. Returns whether it can.
    bool foresee(const Node& node, const Edge& edge, int other) {
        const ValueId condition = condition_of(node, edge);
        if (!is_known_at_start(block_.ops, condition)) return false;
        if (!needs_test(condition)) return true;
        const size_t exit = add_exit({Exit::Internal, block_.start, {}, other});
        early_.push_back(optimiser_.add({Opcode::JumpIf, 32, 0, 1, {condition}, exit}));
        return true;
    }
    void follow(const Edge& edge) {
        cost_.add(edge.cost);
        tally_.add(edge.tally);
    }
    bool is_full(int32_t most_cycles) const {
        return cost_.cycles >= most_cycles || block_.ops.size() >= max_block_ops;
    }

    Block finish(const Edge& edge) {
        leave(edge, optimiser_.constant(1));
        block_.exits.back().is_rare = false;
        for (const ValueId check : checker_.finish()) early_.push_back(check);
        hoist(block_.ops, early_);
        optimiser_.finish();
        join_wide_arithmetic(block_.ops);
        relieve_registers(block_.ops, host_registers);
        return block_;
    }

private:
    bool calls_out(const CachedInstruction& instruction) const {
        return memory_.called_out.contains(AddressRange::at(instruction.last_access, 1)) &&
               can_call_out(instruction.program);
    }

    // The caller tests it if so, and the block goes on only where it is false.
    bool needs_test(ValueId condition) {
        is_tested_.resize(block_.ops.size());
        return optimiser_.limit(condition) != 0 && std::exchange(is_tested_[condition], 1) == 0;
    }

    ValueId condition_of(const Node& node, const Edge& edge) {
        return &edge == &node.jump ? jump_.input[0] : optimiser_.negation(jump_.input[0]);
    }

    size_t add_exit(Exit&& exit) {
        block_.exits.push_back(std::move(exit));
        return block_.exits.size() - 1;
    }

    // An internal exit names a node for now.
    void leave(const Edge& edge, ValueId condition) {
        const Exit::Kind kind = edge.node != none ? Exit::Internal : edge.kind;
        const size_t exit =
            add_exit({kind, edge.point, cost_ + edge.cost, edge.node, edge.count == 0, tally_ + edge.tally});
        MicroOp op{Opcode::JumpIf, 32, 0, 1, {condition}, exit};
        if (kind == Exit::Indirect || kind == Exit::IndirectHandover) op.input[op.input_count++] = jump_.input[1];
        optimiser_.add(op);
    }

    const PlainMemory& memory_;
    Block block_{}; // its room serves each in turn
    Optimiser optimiser_{block_.ops};
    RangeChecker checker_;
    Cost cost_;
    Tally tally_;
    std::vector<ValueId> values_; // of the present instruction's ops
    std::vector<ValueId> early_;  // the tests that move to the start
    MicroOp jump_{};
    std::vector<uint8_t> is_tested_; // of each value
};

// A node of a block, with the edge that the block follows.
struct Link {
    const Node* node;
    const Edge* main;
    const Edge* side;
};

class RegionAssembler {
public:
    RegionAssembler(Graph& graph, PlainMemory& memory, const std::unordered_set<Address>& exact, int32_t spacing)
        : graph_(graph), layout_(lay_out(graph)), builder_(memory), exact_(exact), spacing_(spacing),
          block_of_(graph.nodes.size(), none) {}

    Region assemble() {
        ++layout_.ways_in[0]; // the entry
        blocks_.reserve(graph_.nodes.size() / 2);
        builder_.begin(graph_.entry);
        blocks_.push_back(builder_.finish(graph_.start));
        for (const int head : layout_.order) {
            if (block_of_[head] != none) continue;
            add_block(head);
            if (path_.back().main->node == head) unroll(head);
        }
        for (Block& block : blocks_)
            for (Exit& exit : block.exits)
                if (exit.kind == Exit::Internal) exit.block = block_of_[exit.block];
        return {std::move(blocks_), std::move(layout_.loops)};
    }

private:
    void add_block(int head) {
        const int loop = graph_.nodes[head].loop;
        const auto stays_in_loop = [&](const Edge* edge) {
            return edge->node != none && graph_.nodes[edge->node].loop == loop;
        };
        builder_.begin(graph_.nodes[head].point);
        path_.clear();
        for (int at = head;;) {
            const Node& node = graph_.nodes[at];
            block_of_[at] = int(blocks_.size());
            builder_.add_node(node, exact_.contains(node.point.pc));

            auto [main, side] = node.edges();
            if (loop != none && stays_in_loop(side) && !stays_in_loop(main)) std::swap(main, side);
            path_.push_back({&node, main, side});
            if (side->exists) builder_.branch_off(node, *side);
            if (!stays_in_loop(main) || layout_.ways_in[main->node] > 1 || builder_.is_full(spacing_))
                return blocks_.push_back(finish(head, *main));
            builder_.follow(*main);
            at = main->node;
        }
    }

    Block finish(int head, const Edge& edge) {
        Block block = builder_.finish(edge);
        block.loop = graph_.nodes[head].loop;
        block.may_be_entered = graph_.nodes[head].may_be_entered;
        return block;
    }

    // Puts a block of several turns before a loop of one block, which is left for the last turns. They share their
    // range checks and their count, and write only the last value of each register.
    void unroll(int head) {
        const Block& single = blocks_.back();
        const size_t turns = std::min(
            {most_turns, size_t(spacing_ / single.exits.back().cost.cycles), max_unrolled_ops / single.ops.size()});
        const auto ends_soon = [](const Link& link) { return link.side->count > link.main->count / least_turns; };
        if (turns < 2 || std::ranges::any_of(path_, ends_soon)) return;

        const auto rest = int(block_of_.size()); // stands for that loop, as a node would
        builder_.begin(single.start);
        for (size_t turn = 1; turn <= turns; ++turn) {
            for (const auto& [node, main, side] : path_) {
                builder_.add_node(*node, exact_.contains(node->point.pc));
                if (side->exists && (turn == turns || !builder_.foresee(*node, *side, rest))) {
                    if (turn < turns && side->count > 0) return;
                    builder_.branch_off(*node, *side);
                }
                if (turn < turns || node != path_.back().node) builder_.follow(*main);
            }
        }
        for (Exit& exit : blocks_.back().exits)
            if (exit.block == head) exit.block = rest;
        block_of_.push_back(int(blocks_.size()));
        blocks_.insert(blocks_.end() - 1, finish(head, *path_.back().main));
    }

    const Graph& graph_;
    Layout layout_;
    BlockBuilder builder_;
    const std::unordered_set<Address>& exact_;
    int32_t spacing_;
    std::vector<Block> blocks_;
    std::vector<int> block_of_; // each node
    std::vector<Link> path_;    // of the last block
};

} // namespace

Region build_blocks(Graph graph, PlainMemory& memory, const std::unordered_set<Address>& exact, int32_t spacing) {
    return RegionAssembler{graph, memory, exact, spacing}.assemble();
}

} // namespace pzsim::jit
