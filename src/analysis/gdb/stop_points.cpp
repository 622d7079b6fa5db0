#include "analysis/gdb/stop_points.hpp"

#include "machine/present_data.hpp"

#include <bit>

namespace pzsim::gdb {
namespace {

constexpr size_t max_points = 10'000;

} // namespace

bool StopPoints::insert(const Point& point) {
    if (breakpoints_.size() + watchpoints_.size() >= max_points) return false;
    (point.type <= PointType::Hardware ? breakpoints_ : watchpoints_).insert(point);
    return true;
}

void StopPoints::erase(const Point& point) {
    breakpoints_.erase(point);
    watchpoints_.erase(point);
}

void StopPoints::clear() {
    disarm();
    breakpoints_.clear();
    watchpoints_.clear();
    arm();
}

void StopPoints::arm() {
    for (const Point& point : breakpoints_)
        if (system_.stops.insert(point.address).second) armed_.push_back(point.address);
    system_.code.set_breakpoints({armed_.begin(), armed_.end()});
    if (!armed_.empty()) system_.check_stops();
}

bool StopPoints::disarm() {
    const bool is_at_one =
        system_.end && system_.end->reason == StopReason::Reached && std::ranges::count(armed_, system_.hart.pc) > 0;
    if (is_at_one) system_.end.reset();
    for (const Address address : std::exchange(armed_, {})) system_.stops.erase(address);
    return is_at_one;
}

std::optional<Point> StopPoints::hit(AddressRange accessed, bool is_store) const {
    for (const Point& point : watchpoints_) {
        if (point.type != (is_store ? PointType::Read : PointType::Write) &&
            accessed.overlaps(AddressRange::at(point.address, point.size)))
            return Point{point.type, std::max(point.address, Address(accessed.begin)), point.size};
    }
    return std::nullopt;
}

std::optional<Point> StopPoints::hit_by_next_instruction() const {
    const CachedInstruction& next = system_.code.peek(system_.hart.pc);
    if (next.timing.access.bytes == 0) return std::nullopt;
    for (const ir::MicroOp& op : next.program) {
        if (!ir::is_memory_access(op.opcode)) continue;
        const auto address = Address(present_value(system_, next.program, op.input[0]) + op.immediate);
        if (const auto point = hit(AddressRange::at(address, op.bytes), op.opcode == ir::Opcode::Store)) return point;
    }
    return std::nullopt;
}

std::optional<Point> StopPoints::hit_by(const InstructionRecord& record) const {
    const uint32_t mask = record.mem_rmask | record.mem_wmask;
    if (record.intr == 0 || mask == 0) return std::nullopt;
    return hit(AddressRange::at(record.mem_addr, std::bit_width(mask)), record.mem_wmask != 0);
}

} // namespace pzsim::gdb
