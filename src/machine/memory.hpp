// The guest's RAM and registers, in one stretch of host address space.
//
// Guest address A is host()[A], and the state block lies just before host(), so translated code reaches both from one
// host register. Only RAM is backed: every access is checked first, since the library may not catch signals.
#pragma once

#include "ir/bytecode.hpp"
#include "machine/shadow_memory.hpp"
#include "pipeline/run_time_data.hpp"

#include <bit>
#include <cstring>
#include <optional>

namespace pzsim {

static_assert(std::endian::native == std::endian::little, "guest words are copied as host words");

class Memory {
public:
    // Zeroed room for an engine's own data, before the interpreter's frame and the state block.
    static constexpr size_t engine_bytes = 6 << 20;
    // The pipeline model's tables come first, this far before host().
    static constexpr size_t header_bytes = engine_bytes + (2 << 20); // whole pages on any host, large ones too
    static_assert(4 * size_t(Table::End) + engine_bytes + ir::frame_bytes <= header_bytes);

    explicit Memory(bool is_big_endian = false) : is_big_endian_(is_big_endian) {
        mapping_.open(0, header_bytes, Mapping::Access::ReadWrite);
    }

    void add_ram(AddressRange range) {
        mapping_.open(header_bytes + range.begin, range.size(), Mapping::Access::ReadWrite);
        ram_.insert(range);
        note_change();
    }
    // What lies at host()[A]: the machine's own RAM, and the loans that are direct.
    const AddressSet& ram() const { return ram_; }

    // The host's own memory, as the guest's RAM. Only the reference engine reaches one that is not direct.
    struct Loan {
        AddressRange range;
        uint8_t* bytes;
        bool is_writable;
        bool is_direct = false;
    };
    // Returns whether it is direct.
    bool borrow(Loan loan);
    const std::vector<Loan>& loans() const { return loans_; }
    // Of the RAM in the range, and the loans that lie within it.
    void remove(AddressRange range);
    // For the machine's own RAM.
    void clear(AddressRange range) const { mapping_.clear(header_bytes + range.begin, range.size()); }

    // For RAM that is much used, so that the host misses its TLB less often.
    void use_large_pages() const {
        for (const AddressRange& range : ram_.ranges())
            mapping_.merge_busy_pages(header_bytes + range.begin, range.size());
    }

    // Where the range lies in one piece, or null.
    uint8_t* find(AddressRange range, bool for_guest_store = false) const {
        return ram_.contains(range) ? host() + range.begin : find_in_loans(range, for_guest_store);
    }
    // The same for a range that is RAM, or once was.
    uint8_t* at(AddressRange range) const {
        uint8_t* lent = loans_.empty() ? nullptr : find_in_loans(range, false);
        return lent != nullptr ? lent : host() + range.begin;
    }
    uint8_t* host() const { return mapping_.data() + header_bytes; }
    uint32_t* tables() const { return reinterpret_cast<uint32_t*>(mapping_.data()); }

    // Stores to watched RAM are never made by translated code, so the machine sees each one.
    void watch(AddressRange range) {
        watched_.insert(range);
        note_change();
    }
    const AddressSet& watched() const { return watched_; }
    const AddressSet& unwatched_ram() const { return unwatched_ram_; }
    // It also changes with ram().
    uint64_t watch_version() const { return watch_version_; }

    const ShadowMemory& add_shadow() { return shadow_.emplace(ram_); }
    const std::optional<ShadowMemory>& shadow() const { return shadow_; }

    uint64_t read_state(uint64_t offset, unsigned bits) const { return read(state() + offset, bits / 8); }
    void write_state(uint64_t offset, unsigned bits, uint64_t value) const { write(state() + offset, bits / 8, value); }

    // In the guest's byte order.
    bool is_big_endian() const { return is_big_endian_; }
    uint64_t read_guest(const uint8_t* from, unsigned bytes) const { return ordered(read(from, bytes), bytes); }
    void write_guest(uint8_t* to, unsigned bytes, uint64_t value) const { write(to, bytes, ordered(value, bytes)); }

    // A fixed size for each case compiles to a single move.
    static uint64_t read(const uint8_t* from, unsigned bytes) {
        switch (bytes) {
        case 1: return *from;
        case 2: return read_as<uint16_t>(from);
        case 4: return read_as<uint32_t>(from);
        default: return read_as<uint64_t>(from);
        }
    }
    static void write(uint8_t* to, unsigned bytes, uint64_t value) {
        switch (bytes) {
        case 1: std::memcpy(to, &value, 1); break;
        case 2: std::memcpy(to, &value, 2); break;
        case 4: std::memcpy(to, &value, 4); break;
        default: std::memcpy(to, &value, 8);
        }
    }

private:
    template <class Word>
    static Word read_as(const uint8_t* from) {
        Word word;
        std::memcpy(&word, from, sizeof word);
        return word;
    }
    uint64_t ordered(uint64_t value, unsigned bytes) const {
        return is_big_endian_ ? __builtin_bswap64(value) >> (64 - 8 * bytes) : value;
    }
    void note_change();
    uint8_t* find_in_loans(AddressRange range, bool for_guest_store) const;
    uint8_t* state() const { return host() - ir::state_bytes; }

    Mapping mapping_{header_bytes + address_space_bytes};
    AddressSet ram_;
    std::vector<Loan> loans_;
    AddressSet watched_, unwatched_ram_;
    std::optional<ShadowMemory> shadow_;
    uint64_t watch_version_ = 0;
    bool is_big_endian_;
};

} // namespace pzsim
