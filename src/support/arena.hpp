// Memory for many small objects that all end together, without their destructors.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>

namespace pzsim {

class Arena {
public:
    void* allocate(size_t bytes, size_t alignment) {
        used_ += bytes;
        return memory_.allocate(bytes, alignment);
    }
    template <class Object, class... Arguments>
    Object& make(Arguments&&... arguments) {
        static_assert(std::is_trivially_destructible_v<Object>);
        return *new (allocate(sizeof(Object), alignof(Object))) Object{std::forward<Arguments>(arguments)...};
    }
    template <class Element>
    std::span<const Element> copy(std::span<const Element> elements) {
        if (elements.empty()) return {};
        auto* const first = static_cast<Element*>(allocate(elements.size_bytes(), alignof(Element)));
        return {first, std::uninitialized_copy(elements.begin(), elements.end(), first)};
    }

    size_t bytes() const { return used_; }
    void clear() {
        memory_.release();
        used_ = 0;
    }

private:
    // With small pages, faults and misses of the TLB would be a third of the time that much code takes.
    class LargePages final : public std::pmr::memory_resource {
        void* do_allocate(size_t bytes, size_t alignment) override;
        void do_deallocate(void* memory, size_t bytes, size_t alignment) override;
        bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
    };

    LargePages pages_;
    std::pmr::monotonic_buffer_resource memory_{&pages_};
    size_t used_ = 0;
};

} // namespace pzsim
