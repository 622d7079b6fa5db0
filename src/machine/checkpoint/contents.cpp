#include "machine/checkpoint/contents.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

namespace pzsim {
namespace {

constexpr uint64_t page_bytes = 4096;
constexpr std::string_view prefix = "memory.";

std::vector<AddressRange> own_ram(const Memory& memory) {
    AddressSet lent;
    for (const Memory::Loan& loan : memory.loans()) lent.insert(loan.range);
    return memory.ram().without(lent).ranges();
}

// Each lies in one piece in the host's memory.
std::vector<AddressRange> writable_ranges(const Memory& memory) {
    std::vector<AddressRange> ranges = own_ram(memory);
    for (const Memory::Loan& loan : memory.loans())
        if (loan.is_writable) ranges.push_back(loan.range);
    return ranges;
}

} // namespace

void save_contents(const System& system, SavedState& state) {
    static constexpr std::array<char, page_bytes> zeros{};
    for (const AddressRange& range : writable_ranges(system.memory)) {
        for (uint64_t at = range.begin; at < range.end; at += page_bytes) {
            const std::string_view page = system.text_at({at, std::min(at + page_bytes, range.end)});
            if (page == std::string_view{zeros.data(), page.size()}) continue;
            state.fields.emplace(fmt::format("{}0x{:08x}", prefix, at),
                                 page.substr(0, page.find_last_not_of('\0') + 1));
        }
    }
}

void check_contents(const System& system, const SavedState& state) {
    for (const auto& [name, bytes] : state.fields_under(prefix)) {
        const std::optional<Address> address = parse_address(name);
        if (!address || system.memory.find(AddressRange::at(*address, bytes.size()), true) == nullptr)
            throw state.damaged("it has contents for memory that it does not list");
    }
}

void restore_contents(System& system, const SavedState& state) {
    const Memory& memory = system.memory;
    const std::vector<AddressRange> ranges = writable_ranges(memory);
    // Code that stays the same keeps its translations.
    std::vector<std::pair<AddressRange, std::string>> old_code;
    for (const AddressRange& range : ranges) {
        const AddressSet watched = memory.watched().within(AddressSet{range});
        for (const AddressRange& code : watched.ranges()) old_code.emplace_back(code, system.text_at(code));
    }

    for (const AddressRange& range : own_ram(memory)) memory.clear(range);
    for (const Memory::Loan& loan : memory.loans())
        if (loan.is_writable) std::fill_n(loan.bytes, loan.range.size(), 0);
    for (const auto& [name, bytes] : state.fields_under(prefix))
        std::ranges::copy(bytes, memory.at(AddressRange::at(*parse_address(name), bytes.size())));

    for (const auto& [range, before] : old_code) {
        const std::string_view now = system.text_at(range);
        if (now == before) continue;
        for (size_t n = 0; n < now.size(); ++n)
            if (now[n] != before[n]) system.changed(AddressRange::at(range.begin + n, 1));
    }
}

} // namespace pzsim
