#include "analysis/source_map.hpp"

#include "analysis/libdw.hpp"

#include <dwarf.h>
#include <fmt/core.h>

namespace pzsim {
namespace {

std::string text_of(const char* text) {
    return text == nullptr ? "" : text;
}

} // namespace

class SourceMap::Debug {
public:
    Debug(const Libdw& dw, std::string_view file)
        : dw_(dw), bytes_(file), elf_(elf_memory(bytes_.data(), bytes_.size())),
          dwarf_(dw_.dwarf_begin_elf(elf_, DWARF_C_READ, nullptr)), exception_frames_(dw_.dwarf_getcfi_elf(elf_)) {
        Dwarf_CU* unit = nullptr;
        Dwarf_Die root;
        while (dw_.dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
            Dwarf_Addr base = 0;
            AddressRange range;
            for (ptrdiff_t at = 0; (at = dw_.dwarf_ranges(&root, at, &base, &range.begin, &range.end)) > 0;)
                units_.push_back({range, root});
        }
        // Functions that the linker dropped still claim to lie at address 0, so those come last.
        std::stable_partition(units_.begin(), units_.end(), [](const Unit& of) { return of.range.begin != 0; });
    }
    Debug(const Debug&) = delete;
    Debug& operator=(const Debug&) = delete;
    ~Debug() {
        dw_.dwarf_cfi_end(exception_frames_);
        dw_.dwarf_end(dwarf_);
        elf_end(elf_);
    }

    // `outermost` has the address, and the name from the symbol table.
    std::vector<CodePlace> places(const CodePlace& outermost) {
        const auto holds_pc = [&](const Unit& of) { return of.range.contains(AddressRange::at(outermost.pc, 1)); };
        const auto unit = std::ranges::find_if(units_, holds_pc);
        if (unit == units_.end()) return {outermost};

        std::vector result{outermost};
        Dwarf_Files* files = nullptr;
        dw_.dwarf_getsrcfiles(&unit->root, &files, nullptr);
        for (Dwarf_Die scope = function_at(*unit, outermost.pc); enter_scope(scope, outermost.pc);) {
            if (dw_.dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
            result.back().file = path_of(*unit, dw_.dwarf_filesrc(files, number(scope, DW_AT_call_file), {}, {}));
            result.back().line = uint32_t(number(scope, DW_AT_call_line));
            result.push_back({outermost.pc, text_of(dw_.dwarf_diename(&scope))});
        }
        if (Dwarf_Line* row = dw_.dwarf_getsrc_die(&unit->root, outermost.pc)) {
            int line = 0;
            dw_.dwarf_lineno(row, &line);
            result.back().file = path_of(*unit, dw_.dwarf_linesrc(row, nullptr, nullptr));
            result.back().line = uint32_t(line);
        }
        std::ranges::reverse(result);
        return result;
    }

    std::optional<FrameRule> frame_rule(Address pc, size_t register_count) const {
        Dwarf_Frame* frame = nullptr;
        if (dw_.dwarf_cfi_addrframe(dw_.dwarf_getcfi(dwarf_), pc, &frame) != 0 &&
            dw_.dwarf_cfi_addrframe(exception_frames_, pc, &frame) != 0)
            return std::nullopt;
        const std::unique_ptr<Dwarf_Frame, void (*)(void*)> owner{frame, std::free};

        Dwarf_Op* ops = nullptr;
        size_t count = 0;
        if (dw_.dwarf_frame_cfa(frame, &ops, &count) != 0 || count != 1 || ops[0].atom != DW_OP_bregx ||
            ops[0].number >= register_count)
            return std::nullopt;
        FrameRule rule{unsigned(ops[0].number), uint32_t(ops[0].number2)};
        for (unsigned index = 0; index < register_count; ++index) {
            std::array<Dwarf_Op, 3> room{};
            if (dw_.dwarf_frame_register(frame, int(index), room.data(), &ops, &count) == 0 && count == 2 &&
                ops[0].atom == DW_OP_call_frame_cfa && ops[1].atom == DW_OP_plus_uconst)
                rule.saved[index] = uint32_t(ops[1].number);
        }
        return rule;
    }

private:
    struct Unit {
        AddressRange range;
        Dwarf_Die root;
    };

    // Or else the unit's root. A profile asks about each instruction in turn, and a unit may have many functions.
    Dwarf_Die function_at(Unit& unit, Address pc) {
        if (recent_unit_ == &unit && dw_.dwarf_haspc(&recent_function_, pc) == 1) return recent_function_;
        recent_function_ = unit.root;
        recent_unit_ = enter_scope(recent_function_, pc) ? &unit : nullptr;
        return recent_function_;
    }

    // Moves to the child that holds the address, if there is one.
    bool enter_scope(Dwarf_Die& scope, Address pc) const {
        Dwarf_Die child;
        for (int end = dw_.dwarf_child(&scope, &child); end == 0; end = dw_.dwarf_siblingof(&child, &child)) {
            if (dw_.dwarf_haspc(&child, pc) != 1) continue;
            scope = child;
            return true;
        }
        return false;
    }

    Dwarf_Word number(Dwarf_Die& entry, unsigned name) const {
        Dwarf_Attribute attribute;
        Dwarf_Word value = 0;
        dw_.dwarf_formudata(dw_.dwarf_attr(&entry, name, &attribute), &value);
        return value;
    }

    std::string path_of(Unit& unit, const char* file) const {
        if (file == nullptr) return "";
        Dwarf_Attribute attribute;
        const std::filesystem::path folder =
            text_of(dw_.dwarf_formstring(dw_.dwarf_attr(&unit.root, DW_AT_comp_dir, &attribute)));
        return (folder.is_absolute() ? folder / file : file).lexically_normal().string();
    }

    Libdw dw_;
    std::string bytes_; // libelf may write to them
    Elf* elf_;
    Dwarf* dwarf_;
    Dwarf_CFI* exception_frames_;
    std::vector<Unit> units_;
    const Unit* recent_unit_ = nullptr;
    Dwarf_Die recent_function_{};
};

SourceMap::SourceMap(const ElfImage& image) : image_(image) {
    if (const Libdw dw; dw.library != nullptr) debug_ = std::make_unique<Debug>(dw, image.file());
}

SourceMap::~SourceMap() = default;

std::vector<CodePlace> SourceMap::places(Address pc) const {
    const Symbol* symbol = image_.code_symbol_at(pc);
    if (symbol == nullptr) return {{pc}};
    return debug_ ? debug_->places({pc, symbol->name}) : std::vector<CodePlace>{{pc, symbol->name}};
}

std::optional<FrameRule> SourceMap::frame_rule(Address pc) const {
    if (!debug_ || !image_.is_code(pc)) return std::nullopt;
    return debug_->frame_rule(pc, image_.core().register_names.size());
}

std::string describe(const CodePlace& place) {
    std::string text = fmt::format("0x{:08x}", place.pc);
    if (!place.function.empty()) text += " in " + place.function;
    return place.file.empty() ? text : fmt::format("{} ({}:{})", text, place.file, place.line);
}

} // namespace pzsim
