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

private:
    uint8_t* data_;
    size_t size_;
};

} // namespace pzsim
