#pragma once

#include <cstddef>
#include <cstdint>

namespace pzsim {

// Reserved host address space. It takes memory only where it has been opened and touched.
class Mapping {
public:
    enum class Access { Read, ReadWrite, ReadExecute };

    explicit Mapping(size_t size);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    uint8_t* data() const { return data_; }
    // Applies to every page that the range touches.
    void open(size_t offset, size_t size, Access access) const;
    // Makes the range a second view of the pages at `source`. That works only for whole pages of a shared mapping.
    bool alias(size_t offset, uint8_t* source, size_t size) const;
    // Puts fresh, writable pages in the place of those that alias() took.
    void renew(size_t offset, size_t size) const;
    // Fills a writable range with zeros, and gives its whole pages back to the host.
    void clear(size_t offset, size_t size) const;
    // Asks for a large page wherever a quarter of one is in use. Nothing changes if the host declines.
    void merge_busy_pages(size_t offset, size_t size) const;

private:
    uint8_t* data_;
    size_t size_;
};

} // namespace pzsim
