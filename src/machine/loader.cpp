#include "machine/loader.hpp"

#include <fmt/core.h>

namespace pzsim {
namespace {

void check_fits(const System& system, const ElfImage& image, AddressRange segment) {
    if (system.is_ram(segment)) return;
    for (const MemorySpec& memory : system.spec.memories) {
        if (!memory.range.contains(AddressRange::at(segment.begin, 1))) continue;
        throw Error{fmt::format("{}: the segment at 0x{:08x} ends {} bytes past the end of {}; run with "
                                "--set {}.size={}KiB or make the firmware smaller",
                                image.name(), segment.begin, segment.end - memory.range.end, memory.key, memory.key,
                                (segment.end - memory.range.begin + 1023) / 1024)};
    }
    throw Error{fmt::format("{}: machine {} has no memory for the segment at 0x{:08x}; link the firmware at 0x{:08x}, "
                            "add memory with --set memory.extra.base=0x{:x} --set memory.extra.size={}KiB, or draft a "
                            "machine file with 'pzsim machines --from FIRMWARE'",
                            image.name(), system.spec.name, segment.begin, system.spec.memories.front().range.begin,
                            segment.begin, (segment.size() + 1023) / 1024)};
}

// Reading a fresh page takes no host memory, so only what is not zero yet is written.
void clear(System& system, AddressRange range) {
    static constexpr std::array<char, 4096> zeros{};
    for (uint64_t at = range.begin; at < range.end; at += zeros.size()) {
        const std::string_view piece{zeros.data(), std::min<uint64_t>(zeros.size(), range.end - at)};
        if (system.text_at(AddressRange::at(at, piece.size())) != piece) system.write_ram(Address(at), piece);
    }
}

// What Linux leaves at the stack pointer: argc, argv, and empty lists for the environment and the auxiliary vector.
// Firmware that sets up its own stack never sees it.
void push_arguments(System& system, const ElfImage& image) {
    const std::vector<std::string>& arguments = system.console.arguments;
    const AddressRange ram = system.spec.memories.front().range;
    uint64_t size = 4 * (arguments.size() + 5);
    const uint64_t texts_offset = size;
    for (const std::string& argument : arguments) size += argument.size() + 1;
    if (size + 16 > ram.size()) return;
    const AddressRange block{(ram.end - size) / 16 * 16, ram.end};
    if (!system.is_ram(block) ||
        std::ranges::any_of(image.segments(), [&](const auto& segment) { return segment.range.overlaps(block); }))
        return;

    auto word = Address(block.begin);
    auto text = Address(block.begin + texts_offset);
    clear(system, block);
    system.set_general_register(system.spec.core().stack_pointer, word);
    system.write_ram(word, 4, arguments.size());
    for (const std::string& argument : arguments) {
        system.write_ram(word += 4, 4, text);
        system.write_ram(text, argument);
        text += Address(argument.size() + 1);
    }
}

void connect_htif(System& system, const ElfImage& image) {
    const auto in_ram = [&](std::optional<Address> word) {
        return word && system.is_ram(AddressRange::at(*word, 8)) ? word : std::nullopt;
    };
    const Symbol* fromhost = image.find_symbol("fromhost");
    system.htif.reset();
    if (const auto tohost = in_ram(image.tohost()))
        system.htif.emplace(system, *tohost, fromhost == nullptr ? std::nullopt : in_ram(fromhost->address));
}

AddressRange room_after(const Memory& memory, uint64_t image_end) {
    const AddressRange last_byte{image_end - 1, image_end};
    if (memory.ram().contains(last_byte)) return {image_end, memory.ram().first_ending_after(last_byte.begin)->end};
    for (const Memory::Loan& loan : memory.loans())
        if (loan.range.contains(last_byte)) return {image_end, loan.range.end};
    return {image_end, image_end};
}

// `room` is the memory that follows the program.
void connect_host_calls(System& system, const ElfImage& image, AddressRange room) {
    system.linux_calls.set_heap(room);
    const uint64_t top = std::max(room.begin, std::min<uint64_t>(room.end, UINT32_MAX) / 16 * 16);
    const uint64_t boundary = top - std::min<uint64_t>((top - room.begin) / 2, 8 << 20);
    system.semihosting.heap = {room.begin, boundary};
    system.semihosting.stack = {boundary, top};
    system.semihosting.omits_program_name =
        std::ranges::any_of(image.segments(), [&](const ElfImage::Segment& segment) {
            using namespace std::string_view_literals;
            constexpr auto picolibc_own_name = "program-name\0"sv;
            return system.text_at(AddressRange::at(segment.range.begin, segment.bytes.size()))
                       .find(picolibc_own_name) != std::string_view::npos;
        });
    connect_htif(system, image);
}

} // namespace

void check_core(const MachineSpec& spec, const ElfImage& image) {
    if (image.is_flat() || &image.core() == &spec.core()) return;
    throw Error{fmt::format("{}: this is a program for {}, and machine {} has the core {}; use --machine {}",
                            image.name(), image.core().name, spec.name, spec.core().name, image.core().default_preset)};
}

void load_program(System& system, const ElfImage& image) {
    check_core(system.spec, image);
    for (const ElfImage::Segment& segment : image.segments()) check_fits(system, image, segment.range);

    for (const auto& [range, bytes] : image.segments()) {
        system.write_ram(Address(range.begin), {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        clear(system, {range.begin + bytes.size(), range.end});
    }
    // Known in advance, the code does not force the JIT to start again as more of it is reached.
    for (const ElfImage::Code& code : image.code())
        if (image.has_code_sections()) system.memory.watch(AddressRange::at(code.address, code.bytes.size()));
    start_program(system, image);
}

void start_program(System& system, const ElfImage& image) {
    push_arguments(system, image);
    uint64_t image_end = 0;
    for (const ElfImage::Segment& segment : image.segments()) image_end = std::max(image_end, segment.range.end);
    connect_host_calls(system, image, room_after(system.memory, image_end));
    system.hart.pc = image.entry();
    system.hart.pipeline.slot = {};
    system.end.reset();
}

} // namespace pzsim
