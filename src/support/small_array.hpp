#pragma once

#include <algorithm>
#include <array>
#include <vector>

namespace pzsim {

// For a function's own short tables. Up to `Room` elements take no allocation.
template <class Element, size_t Room = 64>
class SmallArray {
public:
    explicit SmallArray(size_t size, Element first = {}) {
        size <= Room ? void(std::fill_n(room_.begin(), size, first)) : heap_.assign(size, first);
        data_ = size <= Room ? room_.data() : heap_.data();
    }
    SmallArray(const SmallArray&) = delete;
    SmallArray& operator=(const SmallArray&) = delete;

    Element& operator[](size_t index) { return data_[index]; }
    const Element& operator[](size_t index) const { return data_[index]; }

private:
    std::array<Element, Room> room_;
    std::vector<Element> heap_;
    Element* data_;
};

} // namespace pzsim
