// GDB's breakpoints and watchpoints. None of them is written into the guest's memory.
#pragma once

#include "machine/system.hpp"

#include <set>

namespace pzsim::gdb {

// The types of GDB's packet Z.
enum class PointType : uint32_t { Software, Hardware, Write, Read, Access };

struct Point {
    PointType type;
    Address address;
    uint32_t size;

    auto operator<=>(const Point&) const = default; // NOLINT(modernize-use-nullptr): it takes a 0 for a pointer
};

class StopPoints {
public:
    explicit StopPoints(System& system) : system_(system) {}

    // Returns whether there was room.
    bool insert(const Point& point);
    void erase(const Point& point);
    void clear();
    bool has_watchpoints() const { return !watchpoints_.empty(); }

    // In between, the run ends as Reached at each breakpoint. The second returns whether it has.
    void arm();
    bool disarm();

    // GDB expects to stop before the access. These return the watchpoint, cut to start at the first byte that is hit.
    std::optional<Point> hit_by_next_instruction() const;
    // For the first instruction of an interrupt handler, which was never the next one.
    std::optional<Point> hit_by(const InstructionRecord& record) const;

private:
    std::optional<Point> hit(AddressRange accessed, bool is_store) const;

    System& system_;
    std::set<Point> breakpoints_, watchpoints_;
    std::vector<Address> armed_; // the stops that the machine did not have already
};

} // namespace pzsim::gdb
