// Moves a part's state to or from named fields, so that one function describes both ways.
//
// A name, once released, keeps its meaning. A field that a checkpoint lacks leaves its value as it is.
#pragma once

#include "machine/address_range.hpp"
#include "machine/checkpoint/saved_state.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace pzsim {

class Archive {
public:
    static Archive saving(SavedState& state) { return {state, &state, ""}; }
    static Archive restoring(const SavedState& state) { return {state, nullptr, ""}; }

    bool is_restoring() const { return target_ == nullptr; }
    Archive under(std::string_view name) const { return {state_, target_, prefix_ + std::string{name} + '.'}; }
    Archive under(std::string_view name, size_t index) const { return under(name).under(std::to_string(index)); }
    Error bad_value(std::string_view name) const;

    void text(std::string_view name, std::string& value) const;

    template <class Number>
    void number(std::string_view name, Number& value, uint64_t most = std::numeric_limits<Number>::max()) const {
        value = Number(exchange(name, uint64_t(value), most));
    }
    void range(std::string_view name, AddressRange& value) const;

    // Those past the end of the field are 0.
    template <class Numbers>
    void numbers(std::string_view name, Numbers&& values) const {
        std::vector<uint64_t> wide(values.begin(), values.end());
        using Number = std::remove_reference_t<decltype(values[0])>;
        exchange_all(name, wide, std::numeric_limits<Number>::max());
        // Untouched pages of a large table stay so.
        for (size_t n = 0; n < wide.size(); ++n)
            if (values[n] != Number(wide[n])) values[n] = Number(wide[n]);
    }

    // Stored as its name, so that the numbering may change.
    template <class Enumeration, class Names>
    void choice(std::string_view name, Enumeration& value, const Names& names) const {
        std::string word{names[size_t(value)]};
        text(name, word);
        const auto found = std::find(names.begin(), names.end(), word);
        if (found == names.end()) throw bad_value(name);
        value = Enumeration(found - names.begin());
    }

    // These call each(archive, item).
    template <class Item, class Each>
    void optional(std::string_view name, std::optional<Item>& item, Each each) const {
        bool is_present = item.has_value();
        under(name).number("present", is_present);
        if (!is_present) return item.reset();
        each(under(name), item ? *item : item.emplace(Item{}));
    }
    template <class Items, class Each>
    void list(std::string_view name, Items& items, Each each) const {
        size_t count = items.size();
        under(name).number("count", count, is_restoring() ? state_.fields.size() : count);
        items.resize(count);
        for (size_t n = 0; n < count; ++n) each(under(name, n), items[n]);
    }

private:
    Archive(const SavedState& state, SavedState* target, std::string prefix)
        : state_(state), target_(target), prefix_(std::move(prefix)) {}

    uint64_t exchange(std::string_view name, uint64_t value, uint64_t most) const;
    void exchange_all(std::string_view name, std::span<uint64_t> values, uint64_t most) const;

    const SavedState& state_;
    SavedState* target_;
    std::string prefix_;
};

} // namespace pzsim
