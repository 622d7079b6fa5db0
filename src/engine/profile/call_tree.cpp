#include "engine/profile/call_tree.hpp"

namespace pzsim::profile {

ArcId CallTree::arc(ContextId from, Address site, FunctionId function, Way way) {
    const Key key{from, site, function};
    if (const auto known = arc_ids_.find(key); known != arc_ids_.end()) return known->second;
    if (is_full() && from != root) return arc(root, 0, function, Way::Call);
    arcs.push_back(make_arc(key, way));
    return arc_ids_[key] = ArcId(arcs.size() - 1);
}

CallTree::Arc CallTree::make_arc(const Key& key, Way way) {
    const auto [from, site, function] = key;
    for (ContextId at = from; way == Way::Stray && contexts[at].way != Way::Call;) {
        at = contexts[at].parent;
        if (contexts[at].function == function) return {from, at, site, Arc::Back};
    }
    if (find_in_chain(from, function) == root) return {from, add_context({from, function, way}), site, Arc::First};

    const ContextId last_new = contexts[from].is_repeat ? contexts[from].parent : from;
    if (contexts[last_new].function == function) return {from, last_new, site, Arc::Recursive};
    ContextId& repeat = repeats_[{last_new, 0, function}];
    if (repeat == root) repeat = add_context({last_new, function, Way::Call, true});
    return {from, repeat, site, Arc::Recursive};
}

ContextId CallTree::find_in_chain(ContextId from, FunctionId function) const {
    while (from != root && contexts[from].function != function) from = contexts[from].parent;
    return from;
}

ContextId CallTree::add_context(const Context& context) {
    contexts.push_back(context);
    return ContextId(contexts.size() - 1);
}

} // namespace pzsim::profile
