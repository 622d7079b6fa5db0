#include "support/mapping.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

namespace pzsim {

namespace {

size_t page_bytes() {
    return static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

} // namespace

Mapping::Mapping(size_t size)
    : data_(static_cast<uint8_t*>(mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
      size_(size) {
    if (data_ == MAP_FAILED) {
        throw Error{fmt::format("can't reserve {} MiB of address space; it takes no memory until it is used, so raise "
                                "the limit that 'ulimit -v' shows",
                                size >> 20)};
    }
}

Mapping::~Mapping() {
    munmap(data_, size_);
}

void Mapping::open(size_t offset, size_t size, Access access) const {
    const size_t lead = offset % page_bytes();
    const int rights =
        PROT_READ | (access == Access::ReadWrite ? PROT_WRITE : 0) | (access == Access::ReadExecute ? PROT_EXEC : 0);
    if (mprotect(data_ + offset - lead, size + lead, rights) != 0) {
        throw Error{fmt::format("the host refused {} KiB of {} memory ({}); {}", size >> 10,
                                access == Access::ReadExecute ? "code" : "data", std::generic_category().message(errno),
                                access == Access::ReadExecute ? "use --engine reference" : "give the machine less")};
    }
}

bool Mapping::alias(size_t offset, uint8_t* source, size_t size) const {
    if ((offset | size | reinterpret_cast<uintptr_t>(source)) % page_bytes() != 0) return false;
    // An old size of 0 asks for a second view. It is made elsewhere first, since a failure would leave a hole here.
    void* const view = mremap(source, 0, size, MREMAP_MAYMOVE);
    if (view == MAP_FAILED) return false;
    if (mremap(view, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, data_ + offset) != MAP_FAILED) return true;
    munmap(view, size);
    renew(offset, size);
    return false;
}

void Mapping::renew(size_t offset, size_t size) const {
    constexpr int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
    if (mmap(data_ + offset, size, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
        throw Error{fmt::format("the host refused {} KiB of data memory; give the machine less", size >> 10)};
}

void Mapping::merge_busy_pages(size_t offset, size_t size) const {
    constexpr size_t large = 2 << 20;
    constexpr int collapse = 25; // MADV_COLLAPSE, which older headers lack
    std::vector<unsigned char> resident(large / page_bytes());
    for (size_t at = offset + -reinterpret_cast<uintptr_t>(data_ + offset) % large; at + large <= offset + size;
         at += large) {
        if (mincore(data_ + at, large, resident.data()) == 0 &&
            4 * std::ranges::count(resident, 1) >= std::ssize(resident))
            madvise(data_ + at, large, collapse);
    }
}

void Mapping::clear(size_t offset, size_t size) const {
    const size_t end = offset + size;
    const size_t first_page = std::min(end, (offset + page_bytes() - 1) / page_bytes() * page_bytes());
    const size_t last_page = std::max(first_page, end / page_bytes() * page_bytes());
    std::fill(data_ + offset, data_ + first_page, 0);
    if (first_page < last_page) renew(first_page, last_page - first_page);
    std::fill(data_ + last_page, data_ + end, 0);
}

} // namespace pzsim
