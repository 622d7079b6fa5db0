#include "support/arena.hpp"

#include <sys/mman.h>

namespace pzsim {
namespace {

constexpr size_t large_page = 2 << 20;

bool is_large(size_t bytes) {
    return bytes >= large_page / 2;
}

} // namespace

void* Arena::LargePages::do_allocate(size_t bytes, size_t alignment) {
    if (!is_large(bytes)) return operator new(bytes, std::align_val_t{alignment});
    bytes = (bytes + large_page - 1) / large_page * large_page;
    void* const memory = operator new(bytes, std::align_val_t{large_page});
    madvise(memory, bytes, MADV_HUGEPAGE); // nothing changes if the host declines
    return memory;
}

void Arena::LargePages::do_deallocate(void* memory, size_t bytes, size_t alignment) {
    operator delete(memory, std::align_val_t{is_large(bytes) ? large_page : alignment});
}

} // namespace pzsim
