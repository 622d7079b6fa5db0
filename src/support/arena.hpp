// Memory for many small objects that all end together, without their destructors.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace pzsim {

class Arena {
public:
    static constexpr size_t alignment = 8;

    void* allocate(size_t bytes) {
        bytes = (bytes + alignment - 1) / alignment * alignment;
        if (bytes > rest_.size()) grow(bytes);
        return std::exchange(rest_, rest_.subspan(bytes)).data();
    }
    template <class Object, class... Arguments>
    Object& make(Arguments&&... arguments) {
        static_assert(std::is_trivially_destructible_v<Object> && alignof(Object) <= alignment);
        return *new (allocate(sizeof(Object))) Object{std::forward<Arguments>(arguments)...};
    }
    template <class Element>
    std::span<const Element> copy(std::span<const Element> elements) {
        static_assert(std::is_trivially_destructible_v<Element> && alignof(Element) <= alignment);
        auto* const first = static_cast<Element*>(allocate(elements.size_bytes()));
        return {first, std::uninitialized_copy(elements.begin(), elements.end(), first)};
    }

    size_t bytes() const { return bytes_; }

private:
    void grow(size_t least_bytes);

    std::vector<std::unique_ptr<std::byte[]>> chunks_;
    std::span<std::byte> rest_;
    size_t bytes_ = 0;
};

} // namespace pzsim
