#include "support/mapping.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace pzsim {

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
    const size_t lead = offset % static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const int rights =
        PROT_READ | (access == Access::ReadWrite ? PROT_WRITE : 0) | (access == Access::ReadExecute ? PROT_EXEC : 0);
    if (mprotect(data_ + offset - lead, size + lead, rights) != 0) {
        throw Error{fmt::format("the host refused {} KiB of {} memory ({}); {}", size >> 10,
                                access == Access::ReadExecute ? "code" : "data", std::generic_category().message(errno),
                                access == Access::ReadExecute ? "use --engine reference" : "give the machine less")};
    }
}

} // namespace pzsim
