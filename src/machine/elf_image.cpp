#include "machine/elf_image.hpp"

#include "catalog.hpp"
#include "support/text.hpp"

#include <fmt/format.h>
#include <gelf.h>

#include <utility>

namespace pzsim {
namespace {

constexpr std::string_view build_it = "build firmware with 'pzsim cc SOURCE.c -o OUT.elf'";
constexpr std::string_view damaged = "the ELF file is cut short or damaged; build or copy it again";

std::string processor_name(const GElf_Ehdr& header) {
    const bool is_64_bit = header.e_ident[EI_CLASS] == ELFCLASS64;
    switch (header.e_machine) {
    case EM_X86_64: return "x86-64";
    case EM_386: return "x86";
    case EM_ARM: return "Arm";
    case EM_AARCH64: return "AArch64";
    case EM_RISCV: return is_64_bit ? "RV64" : "big-endian RV32";
    case EM_OPENRISC: return is_64_bit ? "64-bit OpenRISC" : "little-endian OpenRISC";
    default: return fmt::format("ELF machine type {}", header.e_machine);
    }
}

// The attribute Tag_RISCV_arch, number 5, is a string.
std::string isa_in(std::span<const uint8_t> section) {
    const std::string_view bytes{reinterpret_cast<const char*>(section.data()), section.size()};
    const size_t tag = bytes.find("\x05rv32");
    return std::string{tag == std::string_view::npos ? "" : bytes.substr(tag + 1, bytes.find('\0', tag) - tag - 1)};
}

} // namespace

ElfImage::ElfImage(std::string name, std::string bytes, const Placement& placement)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
    const bool is_elf = bytes_.starts_with(ELFMAG);
    if (is_elf && placement.load_address) throw refusal("an ELF file has its own addresses; leave out --load-address");
    is_elf ? read_elf() : read_flat(placement.load_address);
    entry_ = placement.entry.value_or(entry_);
}

void ElfImage::read_flat(std::optional<Address> load_address) {
    if (bytes_.empty()) throw refusal(fmt::format("the file is empty; {}", build_it));
    if (load_address) {
        // A binary may start with a colon, but hardly goes on like a record.
        if (is_intel_hex(bytes_) && bytes_.find_first_not_of(":0123456789ABCDEFabcdef") > 10)
            throw refusal("Intel HEX has its own addresses; leave out --load-address");
        if (*load_address + bytes_.size() > address_space_bytes)
            throw refusal("it would end past 4 GiB; lower --load-address");
        flat_.pieces[*load_address] = std::move(bytes_);
    } else if (is_intel_hex(bytes_)) {
        flat_ = read_intel_hex(name_, bytes_);
    } else {
        throw refusal(
            fmt::format("this is not an ELF file or Intel HEX; {}, or give a raw binary its --load-address", build_it));
    }
    bytes_.clear();
    core_ = built_in_cores.front();
    entry_ = flat_.entry.value_or(flat_.pieces.begin()->first);
    for (const auto& [address, piece] : flat_.pieces) {
        segments_.push_back(
            {AddressRange::at(address, piece.size()), {reinterpret_cast<const uint8_t*>(piece.data()), piece.size()}});
        code_.push_back({"", address, segments_.back().bytes});
    }
}

void ElfImage::read_elf() {
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, decltype(&elf_end)> elf{elf_memory(bytes_.data(), bytes_.size()), elf_end};
    check_kind(elf.get());
    read_segments(elf.get());
    read_sections(elf.get());
}

Error ElfImage::refusal(std::string_view problem) const {
    return Error{fmt::format("{}: {}", name_, problem)};
}

void ElfImage::check_kind(Elf* elf) {
    GElf_Ehdr header;
    if (gelf_getehdr(elf, &header) == nullptr) throw refusal(damaged);
    std::vector<std::string_view> core_names;
    for (const Core* core : built_in_cores) {
        core_names.push_back(core->name);
        if (core->elf_machine == header.e_machine) core_ = core;
    }
    if (core_ == nullptr || header.e_ident[EI_CLASS] != ELFCLASS32 ||
        header.e_ident[EI_DATA] != (core_->is_big_endian ? ELFDATA2MSB : ELFDATA2LSB)) {
        throw refusal(fmt::format("this is a program for {}, and pzsim runs {}; {}{}", processor_name(header),
                                  fmt::join(core_names, ", "), build_it,
                                  header.e_machine == EM_RISCV ? ", or give GCC -march=rv32imc -mabi=ilp32" : ""));
    }
    if (header.e_type == ET_REL) throw refusal("this is an object file; link it with 'pzsim cc FILE.o -o OUT.elf'");
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        throw refusal(fmt::format("this ELF file is not an executable; {}", build_it));
    // libelf takes a table that is cut off for an absent one.
    file_bytes(header.e_phoff, uint64_t{header.e_phnum} * header.e_phentsize);
    file_bytes(header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize);
    entry_ = Address(header.e_entry);
}

std::span<const uint8_t> ElfImage::file_bytes(uint64_t offset, uint64_t size) const {
    if (size == 0) return {};
    if (offset + size > bytes_.size()) throw refusal(damaged);
    return {reinterpret_cast<const uint8_t*>(bytes_.data()) + offset, size};
}

void ElfImage::read_segments(Elf* elf) {
    constexpr size_t max_segments = 1024;
    size_t count = 0;
    if (elf_getphdrnum(elf, &count) != 0 || count > max_segments) throw refusal(damaged);
    for (size_t n = 0; n < count; ++n) {
        GElf_Phdr header;
        if (gelf_getphdr(elf, int(n), &header) == nullptr) throw refusal(damaged);
        if (header.p_type == PT_INTERP) throw refusal("this program needs shared libraries; link it with -static");
        if (header.p_type != PT_LOAD || header.p_memsz == 0) continue;
        if (header.p_filesz > header.p_memsz) throw refusal(damaged);
        // The zeroed tail of a segment that start-up code moves elsewhere takes no room where it is stored.
        const uint64_t size = header.p_paddr == header.p_vaddr ? header.p_memsz : header.p_filesz;
        run_time_ranges_.insert(AddressRange::at(header.p_vaddr, header.p_memsz));
        if (size == 0) continue;
        segments_.push_back({AddressRange::at(header.p_paddr, size), file_bytes(header.p_offset, header.p_filesz)});
        if ((header.p_flags & PF_X) != 0) code_.push_back({"", Address(header.p_vaddr), segments_.back().bytes});
    }
    if (segments_.empty()) throw refusal(fmt::format("the ELF file has nothing to load; {}", build_it));
}

void ElfImage::read_sections(Elf* elf) {
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    const auto text = [&](size_t table, size_t offset) {
        const char* found = elf_strptr(elf, table, offset);
        return std::string_view{found == nullptr ? "" : found};
    };
    const auto header_of = [](Elf_Scn* section) {
        GElf_Shdr header{};
        gelf_getshdr(section, &header);
        return header;
    };
    for (Elf_Scn* section = elf_nextscn(elf, nullptr); section != nullptr; section = elf_nextscn(elf, section)) {
        const GElf_Shdr header = header_of(section);
        if (header.sh_type == SHT_PROGBITS && (header.sh_flags & SHF_EXECINSTR) != 0) {
            if (!std::exchange(has_code_sections_, true)) code_.clear();
            code_.push_back({std::string{text(names, header.sh_name)}, Address(header.sh_addr),
                             file_bytes(header.sh_offset, header.sh_size)});
        }
        if (text(names, header.sh_name) == ".tohost") tohost_section_ = Address(header.sh_addr);
        if (text(names, header.sh_name) == ".riscv.attributes")
            recorded_isa_ = isa_in(file_bytes(header.sh_offset, header.sh_size));
        if (header.sh_type != SHT_SYMTAB || !symbols_.empty()) continue;
        Elf_Data* data = elf_getdata(section, nullptr);
        GElf_Sym entry;
        for (int n = 0; gelf_getsym(data, n, &entry) != nullptr; ++n) {
            const std::string_view name = text(header.sh_link, entry.st_name);
            const bool is_marker = name.empty() || name.starts_with('$') || name.starts_with(".L");
            if (is_marker || entry.st_shndx == SHN_UNDEF || GELF_ST_TYPE(entry.st_info) == STT_FILE) continue;
            symbols_.push_back({std::string{name}, Address(entry.st_value), uint32_t(entry.st_size)});
            if ((header_of(elf_getscn(elf, entry.st_shndx)).sh_flags & SHF_EXECINSTR) != 0)
                code_symbols_.push_back(symbols_.back());
        }
    }
    // Of several names for one address, the one with a size comes last and wins.
    std::ranges::stable_sort(code_symbols_, {}, [](const Symbol& s) { return std::pair{s.address, s.size}; });
}

const Symbol* ElfImage::find_symbol(std::string_view name) const {
    const auto found =
        std::find_if(symbols_.rbegin(), symbols_.rend(), [&](const Symbol& s) { return s.name == name; });
    return found == symbols_.rend() ? nullptr : &*found;
}

std::optional<Address> ElfImage::tohost() const {
    const Symbol* symbol = find_symbol("tohost");
    return symbol != nullptr ? symbol->address : tohost_section_;
}

const Symbol& ElfImage::symbol(std::string_view name) const {
    if (const Symbol* found = find_symbol(name)) return *found;
    if (symbols_.empty())
        throw refusal(
            fmt::format("can't find '{}': the file has no symbols; give an ELF file that is not stripped", name));
    std::vector<std::string> names(symbols_.size());
    std::ranges::transform(symbols_, names.begin(), &Symbol::name);
    throw refusal(
        fmt::format("there is no symbol '{}'; {}the compiler and the linker drop what is inlined or unused, so "
                    "mark a function __attribute__((noipa)), and use an object",
                    name, suggestion(name, names)));
}

bool ElfImage::is_code(Address address) const {
    return std::ranges::any_of(code_, [&](const Code& code) { return address - code.address < code.bytes.size(); });
}

const Symbol* ElfImage::code_symbol_at(Address address) const {
    const auto after = std::ranges::upper_bound(code_symbols_, address, {}, &Symbol::address);
    return after == code_symbols_.begin() || !is_code(address) ? nullptr : &*std::prev(after);
}

} // namespace pzsim
