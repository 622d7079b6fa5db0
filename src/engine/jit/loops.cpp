#include "engine/jit/loops.hpp"

#include <utility>

namespace pzsim::jit {
namespace {

// When a depth-first search reached a node, and when it was done with all below it.
struct Visit {
    int reached = none;
    int finished = 0;
    int last_way_in = none;               // each edge is numbered by its node and its place there
    std::array<int, 2> earlier_ways_in{}; // to where its own edges lead

    bool is_above(const Visit& other) const { return reached <= other.reached && other.finished <= finished; }
};

std::vector<Visit> search(const Graph& graph, Layout& layout) {
    std::vector<Visit> visits(graph.nodes.size());
    struct Frame {
        int node;
        int edges_left;
    };
    std::vector<Frame> stack{{0, 2}};
    int clock = 0;
    visits[0].reached = clock++;
    while (!stack.empty()) {
        const int node = stack.back().node;
        if (stack.back().edges_left == 0) {
            visits[node].finished = clock++;
            layout.order.push_back(node);
            stack.pop_back();
            continue;
        }
        // The likelier edge is searched last, so that it comes first in the reversed order.
        const int edge = --stack.back().edges_left;
        const int next = graph.nodes[node].edges()[edge]->node;
        if (next == none) continue;
        ++layout.ways_in[next];
        visits[node].earlier_ways_in[edge] = std::exchange(visits[next].last_way_in, 2 * node + edge);
        if (visits[next].reached != none) continue;
        visits[next].reached = clock++;
        stack.push_back({next, 2});
    }
    std::reverse(layout.order.begin(), layout.order.end());
    return visits;
}

} // namespace

Layout lay_out(Graph& graph) {
    Layout layout;
    layout.ways_in.resize(graph.nodes.size());
    layout.order.reserve(graph.nodes.size());
    const std::vector<Visit> visits = search(graph, layout);

    // Outer loops come first in this order, and inner ones then claim their own nodes.
    std::vector<int> pending;
    for (const int head : layout.order) {
        const auto add_predecessors = [&](int node) {
            for (int way = visits[node].last_way_in; way != none; way = visits[way / 2].earlier_ways_in[way % 2])
                if (visits[head].is_above(visits[way / 2])) pending.push_back(way / 2);
        };
        add_predecessors(head);
        if (pending.empty()) continue;

        const int parent = graph.nodes[head].loop;
        const int loop = graph.nodes[head].loop = int(layout.loops.size());
        layout.loops.push_back({parent, parent == none ? 1 : layout.loops[parent].depth + 1});
        while (!pending.empty()) {
            const int node = pending.back();
            pending.pop_back();
            if (std::exchange(graph.nodes[node].loop, loop) != loop) add_predecessors(node);
        }
    }
    return layout;
}

} // namespace pzsim::jit
