#include "machine/memory.hpp"

namespace pzsim {

bool Memory::borrow(Loan loan) {
    const size_t offset = header_bytes + loan.range.begin;
    mapping_.open(offset, loan.range.size(), Mapping::Access::ReadWrite); // for at(), once the loan has ended
    loan.is_direct = loan.is_writable && mapping_.alias(offset, loan.bytes, loan.range.size());
    if (loan.is_direct) ram_.insert(loan.range);
    loans_.push_back(loan);
    note_change();
    return loan.is_direct;
}

void Memory::remove(AddressRange range) {
    const auto goes = [&](const Loan& loan) { return range.contains(loan.range); };
    for (const Loan& loan : loans_)
        if (goes(loan) && loan.is_direct) mapping_.renew(header_bytes + loan.range.begin, loan.range.size());
    std::erase_if(loans_, goes);
    ram_ = ram_.without(AddressSet{range});
    note_change();
}

void Memory::note_change() {
    unwatched_ram_ = ram_.without(watched_);
    ++watch_version_;
}

uint8_t* Memory::find_in_loans(AddressRange range, bool for_guest_store) const {
    for (const Loan& loan : loans_)
        if (loan.range.contains(range) && (loan.is_writable || !for_guest_store))
            return loan.bytes + (range.begin - loan.range.begin);
    return nullptr;
}

} // namespace pzsim
