// The counters that translated code keeps for a profile.
//
// While profiling, a region lies within one function. Each context of the call tree has a *row* of cells, with a hit
// counter for each exit of that function's regions, so a call or a return only changes the present row. Links between
// rows, and the top of the call stack, are a cache of what CallStack has decided: where they have no answer, translated
// code leaves, and that class is asked.
#pragma once

#include "engine/jit/host_code.hpp"
#include "engine/profile/ledger.hpp"

namespace pzsim::jit {

class ProfileCounters {
public:
    explicit ProfileCounters(profile::Ledger& ledger);

    // Translated code needs this of its standard convention.
    static void pin_frame(Convention& standard);
    // Numbers the exits' tallies, and makes room for them in the rows.
    void add(Region& region);
    // HostCode::run(), from the ledger's present context.
    Departure run(HostCode& host, Code code, int32_t budget);
    // Once the hart stands at the departure.
    void arrive();
    // Moves all that has been counted to the ledger.
    void flush();
    bool is_full() const { return cell_count_ > max_cells; }

private:
    static constexpr size_t max_cells = 1 << 25;

    struct Site {
        Tally tally;
        bool is_indirect = false;
        profile::Counts sum{};
        uint64_t hits = 0;
    };
    struct Function {
        uint32_t used_cells = 1; // the first names the context
        uint32_t row_size = 1;
        std::vector<uint32_t> counted_sites{};
        std::vector<profile::ContextId> contexts{}; // that have a row
    };
    struct Row {
        std::vector<uint64_t> cells{};
        std::vector<ProfileLink*> ways_in{};
    };
    struct KnownLink {
        ProfileLink link;
        uint32_t site;
        profile::ContextId from;
        profile::ArcId arc;
    };

    void add_site(Exit& exit, profile::FunctionId function);
    void grow_rows(Function& function);
    uint64_t* row(profile::ContextId context);
    void add_link(uint32_t site, profile::ContextId from, profile::ArcId arc, Address target);
    void count(uint32_t site, profile::ContextId context, uint64_t hits);

    profile::Ledger& ledger_;
    std::vector<Site> sites_{1};
    std::vector<Function> functions_;
    std::vector<Row> rows_; // by context
    std::deque<KnownLink> links_;
    std::vector<ProfileFrame> frames_;
    size_t cell_count_ = 0;
    uint32_t uncounted_site_ = 0; // of the last departure
};

} // namespace pzsim::jit
