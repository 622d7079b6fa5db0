#include "machine/code_cache.hpp"

#include "ir/alignment.hpp"
#include "ir/simplify.hpp"
#include "machine/delay_slot.hpp"

namespace pzsim {
namespace {

using ir::Opcode;

// Past either limit, all are decoded afresh.
constexpr size_t most_bytes = size_t{1} << 30;
constexpr size_t tolerated_drops = 50'000; // and as many as are in use
constexpr uint64_t longest_instruction = 4;

bool jumps_to_itself(const ir::DecodedInstruction& instruction) {
    const ir::Ops program = instruction.program;
    const ir::MicroOp& last = program.empty() ? ir::constant(0) : program.back();
    return last.opcode == Opcode::JumpIf && ir::constant_value(program, last.input[0]) == 1 &&
           ir::constant_value(program, last.input[1]) == instruction.pc &&
           std::ranges::count_if(program, ir::has_effect, &ir::MicroOp::opcode) == 1;
}

bool is_service(const ir::MicroOp& op, std::initializer_list<pz_service> services) {
    return op.opcode == Opcode::Service && std::ranges::count(services, pz_service(op.immediate)) > 0;
}

bool changes_mode(const ir::MicroOp& op) {
    return is_service(op, {PZ_SERVICE_POLL_AT, PZ_SERVICE_PRIVILEGE});
}

// Translated code can back out of an instruction only before its first store or change of mode, and only accesses from
// one base address, at short offsets, are checked together.
bool needs_reference_engine(ir::Ops program) {
    if (program.size() > ir::max_program_ops) return true;
    std::optional<ir::ValueId> store_base;
    bool has_changed_mode = false;
    for (const ir::MicroOp& op : program) {
        if (op.opcode >= Opcode::Service && !changes_mode(op) && !is_service(op, {PZ_SERVICE_CYCLES, PZ_SERVICE_TIME}))
            return true;
        if (ir::is_memory_access(op.opcode) && (op.offset() < INT16_MIN || op.offset() > INT16_MAX)) return true;
        const bool may_back_out = op.opcode == Opcode::TrapIf || op.opcode == Opcode::Notice;
        if (may_back_out && (store_base || ir::constant_value(program, op.input[0]).value_or(0) != 0)) return true;
        if (store_base && ir::is_memory_access(op.opcode) && (op.opcode != Opcode::Store || op.input[0] != store_base))
            return true;
        if (has_changed_mode && (may_back_out || ir::is_memory_access(op.opcode))) return true;
        if (changes_mode(op) && (store_base || op.input_count == 0)) return true;
        has_changed_mode |= changes_mode(op);
        if (op.opcode == Opcode::Store) store_base = op.input[0];
    }
    return false;
}

} // namespace

CodeCache::Page* CodeCache::find_page(Address pc) {
    const auto entry = pages_.find(pc / page_bytes);
    if (entry == pages_.end()) return nullptr;
    recent_[entry->first % recent_.size()] = {entry->first, entry->second};
    return entry->second;
}

bool CodeCache::is_wasteful() const {
    return arena_.bytes() + programs_.bytes() > most_bytes || 2 * dropped_count_ > decoded_count_ + tolerated_drops;
}

CachedInstruction& CodeCache::add(Address pc) {
    if (is_wasteful()) {
        forget_all();
        arena_ = {};
        programs_ = {};
        decoded_count_ = dropped_count_ = 0;
    }
    return peek(pc);
}

CachedInstruction* CodeCache::find_peeked(Address pc) {
    if (CachedInstruction* known = find(pc)) return known;
    const auto fault = fetch_faults_.find(pc);
    return fault == fetch_faults_.end() ? nullptr : fault->second;
}

CachedInstruction& CodeCache::peek(Address pc) {
    CachedInstruction* known = find_peeked(pc);
    return known != nullptr ? *known : decode(pc);
}

CachedInstruction& CodeCache::decode(Address pc) {
    const uint8_t* first = memory_.find(AddressRange::at(pc, 1));
    const uint32_t length = first == nullptr ? 1 : spec_.core().instruction_length(*first);
    const uint8_t* whole = memory_.find(AddressRange::at(pc, length));
    std::array<uint8_t, longest_instruction> bytes{};
    for (uint32_t n = 0; n < length; ++n) {
        const uint8_t* byte = whole != nullptr ? whole + n : memory_.find(AddressRange::at(uint64_t{pc} + n, 1));
        if (byte == nullptr)
            return *(fetch_faults_[pc] = &keep(decoder_.trapping(PZ_TRAP_FETCH_FAULT, pc + n, pc), arena_));
        bytes[n] = *byte;
    }
    // Code that the ELF file did not announce is watched in pieces, so that the watched set seldom changes.
    if (const auto range = AddressRange::at(pc, length); !memory_.watched().contains(range)) {
        constexpr uint64_t piece = 256;
        memory_.watch({range.begin / piece * piece, (range.end + piece - 1) / piece * piece});
    }
    Page* page = page_of(pc);
    if (page == nullptr) page = pages_[pc / page_bytes] = &programs_.make<Page>();
    ++decoded_count_;
    return *((*page)[pc % page_bytes] = &keep(decoder_.decode(spec_.instructions.word_of(bytes), pc), arena_));
}

CachedInstruction& CodeCache::forbidden(const CachedInstruction& instruction) {
    const Address pc = instruction.pc;
    forbidden_ = {};
    if (protection_.allows(&Rights::executable, AddressRange::at(pc, instruction.length)))
        return keep(decoder_.trapping(PZ_TRAP_ILLEGAL_INSTRUCTION, instruction.word, pc), forbidden_);
    const uint64_t first_byte = protection_.allows(&Rights::executable, AddressRange::at(pc, 1))
                                    ? protection_.rights()->executable.first_ending_after(pc)->end
                                    : pc;
    return keep(decoder_.trapping(PZ_TRAP_FETCH_FAULT, Address(first_byte), pc), forbidden_);
}

CachedInstruction& CodeCache::keep(const ir::DecodedInstruction& decoded, Arena& arena) {
    const auto kept = [&](ir::Ops program) { return (&arena == &arena_ ? programs_ : arena).copy(program); };
    auto& result = arena.make<CachedInstruction>(decoded);
    if (result.writes.contains(spec_.core().stack_pointer)) {
        const uint8_t* before = memory_.find(AddressRange::at(result.pc - 4, 4));
        result.stack_guard = kept(
            stack_guard(spec_.instructions, result, before != nullptr ? spec_.instructions.word_of({before, 4}) : 0));
        result.moves_stack = !result.stack_guard.empty();
    }
    const bool may_be_misaligned = spec_.pipeline.config().data_port.misaligned == DataPortConfig::Misaligned::Trap &&
                                   std::ranges::any_of(decoded.program, ir::is_memory_access, &ir::MicroOp::opcode);
    result.program = may_be_misaligned ? kept(ir::with_alignment_traps(decoded.program)) : kept(decoded.program);
    result.timing = spec_.pipeline.timing_of(spec_.instructions, result);
    result.probed = probes_.contains(result.pc) || breakpoints_.contains(result.pc);
    result.spins = jumps_to_itself(result);

    using enum InstructionTiming::Flow;
    const bool keeps_target = result.has_delay_slot && result.timing.flow != Branch && result.timing.flow != Jump;
    if (instrument || keeps_target) {
        ir::Program program{result.program.begin(), result.program.end()};
        if (instrument) instrument(result, program);
        if (keeps_target) keep_target(program);
        result.program = kept(program);
    }
    result.needs_reference = result.spins || needs_reference_engine(result.program);
    result.changes_mode = std::ranges::any_of(result.program, changes_mode);
    result.hands_over =
        result.changes_mode && !result.needs_reference &&
        std::ranges::any_of(result.program, [&](const ir::MicroOp& op) {
            return is_service(op, {PZ_SERVICE_POLL_AT}) && ir::constant_value(result.program, op.input[0]);
        });
    result.bytecode = arena.copy<ir::ByteOp>(compiler_.compile(result.program));
    return result;
}

void CodeCache::invalidate(AddressRange range) {
    // Only add() may free the arenas, and a fetch unit that peeks ahead would keep it from being called.
    if (is_wasteful()) return forget_all();
    const uint64_t first = (range.begin - std::min(range.begin, longest_instruction - 1)) / page_bytes;
    if (range.size() / page_bytes > pages_.size()) {
        for (auto& [number, page] : pages_) drop_within(*page, number * page_bytes, range);
        return;
    }
    for (uint64_t start = first * page_bytes; start < range.end; start += page_bytes)
        if (Page* page = find_page(Address(start))) drop_within(*page, Address(start), range);
}

void CodeCache::drop_within(Page& page, Address start, AddressRange range) {
    const uint64_t first = std::max<uint64_t>(start, range.begin - std::min(range.begin, longest_instruction - 1));
    for (uint64_t pc = first; pc < std::min(range.end, uint64_t{start} + page_bytes); ++pc) {
        CachedInstruction*& known = page[pc - start];
        if (known == nullptr || !range.overlaps(AddressRange::at(pc, known->length))) continue;
        translations_stale_ |= known->has_dependants;
        known = nullptr;
        ++dropped_count_;
    }
}

void CodeCache::forget_all() {
    dropped_count_ = decoded_count_;
    pages_.clear();
    recent_ = {};
    fetch_faults_.clear();
    translations_stale_ = true;
}

void CodeCache::note_dependence(CachedInstruction& instruction) {
    if (!std::exchange(instruction.has_dependants, true)) with_dependants_.push_back(instruction.pc);
}

void CodeCache::note_translation(CachedInstruction& instruction) {
    note_dependence(instruction);
    if (instruction.translations < UINT8_MAX) ++instruction.translations;
}

void CodeCache::forget_translations() {
    for (const Address pc : std::exchange(with_dependants_, {})) {
        if (CachedInstruction* known = find(pc)) {
            known->has_dependants = false;
            known->translations = 0;
            known->earlier_executions = known->executions;
        }
    }
}

void CodeCache::set_breakpoints(std::unordered_set<Address> addresses) {
    if (addresses == breakpoints_) return;
    std::swap(addresses, breakpoints_);
    addresses.insert(breakpoints_.begin(), breakpoints_.end());
    for (const Address pc : addresses)
        if (CachedInstruction* known = find(pc)) known->probed = probes_.contains(pc) || breakpoints_.contains(pc);
    translations_stale_ = true;
}

void CodeCache::add_probe(Address pc) {
    if (!probes_.insert(pc).second) return;
    if (CachedInstruction* known = find(pc)) {
        known->probed = true;
        translations_stale_ |= known->has_dependants;
    }
}

} // namespace pzsim
