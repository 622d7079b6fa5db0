#include "analysis/source_map.hpp"

#include "analysis/libdw.hpp"

#include <dwarf.h>
#include <fmt/core.h>

#include <deque>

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
        while (dw_.dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) add_scope(units_, root);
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
        Scope* const unit = scope_at(units_, outermost.pc);
        if (unit == nullptr) return {outermost};

        std::vector result{outermost};
        for (Scope* scope = unit; (scope = scope_at(inside(*scope, *unit), outermost.pc)) != nullptr;) {
            if (!scope->inlined) continue;
            result.back().file = scope->inlined->file;
            result.back().line = scope->inlined->line;
            result.push_back({outermost.pc, scope->inlined->function});
        }
        if (Dwarf_Line* row = dw_.dwarf_getsrc_die(&unit->entry, outermost.pc)) {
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
    struct Scope;
    struct Stretch {
        Dwarf_Addr end;
        Scope* scope;
    };
    // By their first address. Functions that the linker dropped still claim to begin at 0, so any other wins.
    using Stretches = std::map<Dwarf_Addr, Stretch>;
    // A unit, a function or a block. A profile asks about each instruction in turn, so each scope is read only once.
    struct Scope {
        Dwarf_Die entry;
        std::optional<CodePlace> inlined{}; // its function, and the file and line of the call
        std::optional<Stretches> children{};
    };

    static Scope* scope_at(const Stretches& stretches, Address pc) {
        auto found = stretches.upper_bound(pc);
        return found != stretches.begin() && pc < (--found)->second.end ? found->second.scope : nullptr;
    }

    // Null if the entry has no code.
    Scope* add_scope(Stretches& stretches, Dwarf_Die entry) {
        Scope* scope = nullptr;
        Dwarf_Addr base = 0, begin = 0, end = 0;
        for (ptrdiff_t at = 0; (at = dw_.dwarf_ranges(&entry, at, &base, &begin, &end)) > 0;) {
            if (scope == nullptr) scope = &scopes_.emplace_back(Scope{entry});
            if (begin < end) stretches.try_emplace(begin, Stretch{end, scope});
        }
        return scope;
    }

    const Stretches& inside(Scope& scope, Scope& unit) {
        if (scope.children) return *scope.children;
        Stretches& children = scope.children.emplace();
        Dwarf_Files* files = nullptr;
        dw_.dwarf_getsrcfiles(&unit.entry, &files, nullptr);
        Dwarf_Die entry;
        for (int end = dw_.dwarf_child(&scope.entry, &entry); end == 0; end = dw_.dwarf_siblingof(&entry, &entry)) {
            Scope* const child = add_scope(children, entry);
            if (child == nullptr || dw_.dwarf_tag(&entry) != DW_TAG_inlined_subroutine) continue;
            child->inlined = {0, text_of(dw_.dwarf_diename(&entry)),
                              path_of(unit, dw_.dwarf_filesrc(files, number(entry, DW_AT_call_file), {}, {})),
                              uint32_t(number(entry, DW_AT_call_line))};
        }
        return children;
    }

    Dwarf_Word number(Dwarf_Die& entry, unsigned name) const {
        Dwarf_Attribute attribute;
        Dwarf_Word value = 0;
        dw_.dwarf_formudata(dw_.dwarf_attr(&entry, name, &attribute), &value);
        return value;
    }

    const std::string& path_of(Scope& unit, const char* file) {
        const auto [known, is_new] = paths_.try_emplace({&unit, file});
        if (!is_new || file == nullptr) return known->second;
        Dwarf_Attribute attribute;
        const std::filesystem::path folder =
            text_of(dw_.dwarf_formstring(dw_.dwarf_attr(&unit.entry, DW_AT_comp_dir, &attribute)));
        return known->second = (folder.is_absolute() ? folder / file : file).lexically_normal().string();
    }

    Libdw dw_;
    std::string bytes_; // libelf may write to them
    Elf* elf_;
    Dwarf* dwarf_;
    Dwarf_CFI* exception_frames_;
    std::deque<Scope> scopes_;
    Stretches units_;
    std::map<std::pair<const Scope*, const char*>, std::string> paths_; // libdw keeps the names where they are
};

SourceMap::SourceMap(const ElfImage& image) : image_(image) {
    // A file that nowhere names such a section has nothing for libdw to read.
    if (image.file().find("debug_") == std::string_view::npos &&
        image.file().find(".eh_frame") == std::string_view::npos)
        return;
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
