#include "engine/jit/block_builder.hpp"

#include "engine/jit/loops.hpp"
#include "ir/simplify.hpp"
#include "machine/delay_slot.hpp"

namespace pzsim::jit {
namespace {

// With one more instruction of the greatest length, a block's values still fit ValueId and the spill area.
constexpr size_t max_block_ops = 3000;

class BlockBuilder {
public:
    BlockBuilder(Block& block, PlainMemory& memory) : block_(block), checker_(block, optimiser_, memory) {}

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
    }

    void add_instruction(const Node& node, bool is_exact) {
        checker_.begin_instruction(*node.instruction, is_exact);
        add_program(node, node.instruction->stack_guard);
        add_program(node, node.instruction->program);
    }

    void add_program(const Node& node, const ir::Program& program) {
        const CachedInstruction& instruction = *node.instruction;
        const auto back_out = [&] { return add_exit({Exit::BackOut, node.point, cost_, none, true, tally_}); };
        values_.clear();
        for (MicroOp op : program) {
            for (ValueId& input : op.inputs()) input = values_[input];
            ValueId value = 0;
            if (op.opcode == Opcode::JumpIf) {
                jump_ = op;
            } else if (op.opcode == Opcode::TrapIf || op.opcode == Opcode::Notice) {
                if (ir::constant_value(block_.ops, op.input[0]) != 0 && tested_.insert(op.input[0]).second)
                    optimiser_.add({Opcode::JumpIf, 32, 0, 1, {op.input[0]}, back_out()});
            } else if (ir::is_memory_access(op.opcode)) {
                value = checker_.add_access(op, instruction.last_access, back_out);
            } else {
                value = optimiser_.add(op);
            }
            values_.push_back(value);
        }
    }

    void branch_off(const Node& node, const Edge& edge) {
        leave(edge, &edge == &node.jump ? jump_.input[0] : optimiser_.negation(jump_.input[0]));
    }
    void follow(const Edge& edge) {
        cost_.add(edge.cost);
        tally_.add(edge.tally);
    }
    bool is_full() const { return cost_.cycles >= cycles_between_checks || block_.ops.size() >= max_block_ops; }

    void finish(const Edge& edge) {
        leave(edge, optimiser_.constant(1));
        block_.exits.back().is_rare = false;
        checker_.finish();
        optimiser_.finish();
    }

private:
    size_t add_exit(const Exit& exit) {
        block_.exits.push_back(exit);
        return block_.exits.size() - 1;
    }

    // An internal exit names a node for now.
    void leave(const Edge& edge, ValueId condition) {
        const Exit::Kind kind = edge.node != none ? Exit::Internal : edge.kind;
        const size_t exit =
            add_exit({kind, edge.point, cost_ + edge.cost, edge.node, edge.count == 0, tally_ + edge.tally});
        MicroOp op{Opcode::JumpIf, 32, 0, 1, {condition}, exit};
        if (kind == Exit::Indirect) op.input[op.input_count++] = jump_.input[1];
        optimiser_.add(op);
    }

    Block& block_;
    Optimiser optimiser_{block_.ops};
    RangeChecker checker_;
    Cost cost_;
    Tally tally_;
    std::vector<ValueId> values_; // of the present instruction's ops
    MicroOp jump_{};
    std::unordered_set<ValueId> tested_; // trap conditions that are known to be false
};

} // namespace

Region build_blocks(Graph graph, PlainMemory& memory, const std::unordered_set<Address>& exact) {
    Layout layout = lay_out(graph);
    layout.predecessors[0].push_back(none); // the entry
    Region region{{Block{graph.entry}}, std::move(layout.loops)};
    BlockBuilder{region.blocks.back(), memory}.finish(graph.start);

    std::vector<int> block_of(graph.nodes.size(), none);
    for (const int head : layout.order) {
        if (block_of[head] != none) continue;
        Block& block = region.blocks.emplace_back(Block{graph.nodes[head].point});
        block.loop = graph.nodes[head].loop;
        BlockBuilder builder{block, memory};
        for (int at = head;;) {
            const Node& node = graph.nodes[at];
            block_of[at] = int(region.blocks.size() - 1);
            builder.add_node(node, exact.contains(node.point.pc));

            auto [main, side] = node.edges();
            const auto stays_in_loop = [&](const Edge* edge) {
                return edge->node != none && graph.nodes[edge->node].loop == block.loop;
            };
            if (block.loop != none && stays_in_loop(side) && !stays_in_loop(main)) std::swap(main, side);
            if (side->exists) builder.branch_off(node, *side);
            if (!stays_in_loop(main) || layout.predecessors[main->node].size() > 1 || builder.is_full()) {
                builder.finish(*main);
                break;
            }
            builder.follow(*main);
            at = main->node;
        }
    }
    for (Block& block : region.blocks)
        for (Exit& exit : block.exits)
            if (exit.kind == Exit::Internal) exit.block = block_of[exit.block];
    return region;
}

} // namespace pzsim::jit
