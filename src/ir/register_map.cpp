#include "ir/register_map.hpp"

#include <pzsim/error.hpp>

#include <fmt/core.h>

namespace pzsim::ir {

RegisterMap::RegisterMap(const Core& core) {
    files_.push_back({"", 0, static_cast<unsigned>(core.register_names.size())});
    for (const std::string_view name : core.register_names) allocate(std::string{name}, 32);
}

RegisterMap::Scope RegisterMap::add(const pz_extension& extension) {
    Scope scope{files_.front()};
    for (const pz_register_file& wanted : std::span{extension.files, extension.file_count}) {
        const auto refusal = [&](std::string_view cause) {
            return Error{fmt::format("extension {}: the register file {} {}", extension.name, wanted.name, cause)};
        };
        if (const auto shared = std::ranges::find(files_, wanted.name, &File::name); shared != files_.end()) {
            if (shared->count != wanted.count || registers_[shared->first].bits != wanted.bits)
                throw refusal("exists already with another shape; rename it, or give it that shape to share it");
            scope.push_back(*shared);
            continue;
        }
        if (wanted.count == 0 || (wanted.bits != 1 && wanted.bits != 32 && wanted.bits != 64 && wanted.bits != 128))
            throw refusal("must have at least one register, of 1, 32, 64 or 128 bits");
        if (registers_.size() + wanted.count > RegisterSet::capacity)
            throw refusal(fmt::format("takes the machine past {} registers; make it smaller", RegisterSet::capacity));

        files_.push_back({wanted.name, static_cast<unsigned>(registers_.size()), wanted.count});
        scope.push_back(files_.back());
        for (uint32_t index = 0; index < wanted.count; ++index)
            allocate(wanted.count == 1 ? wanted.name : wanted.name + std::to_string(index), wanted.bits);
    }
    return scope;
}

void RegisterMap::allocate(std::string name, uint32_t bits) {
    const uint32_t bytes = std::max(4U, bits / 8);
    lowest_offset_ = (lowest_offset_ - bytes) / bytes * bytes;
    registers_.push_back({std::move(name), bits, lowest_offset_});
}

} // namespace pzsim::ir
