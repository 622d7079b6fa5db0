#include "api/gdb_inspection.hpp"

#include <cstring>

namespace pzsim::gdb {
namespace {

using Kind = Register::Kind;

// With the numbers of EFAULT and EINVAL.
constexpr const char* no_memory = "E0e";
constexpr const char* invalid = "E16";

} // namespace

std::string Inspection::answer(std::string_view packet) {
    Fields fields{packet, 1};
    switch (packet.front()) {
    case 'g': {
        std::string text;
        for (size_t n = 0; n < registers_.expected; ++n) text += read_register(registers_.all[n]);
        return text;
    }
    case 'G': return write_registers(packet);
    case 'p':
    case 'P': {
        const uint32_t number = fields.number('=');
        if (number >= registers_.all.size()) return invalid;
        const Register& reg = registers_.all[number];
        return packet.front() == 'p' ? read_register(reg) : write_register(reg, fields.bytes());
    }
    case 'm': return read_memory(fields);
    case 'M':
    case 'X': return write_memory(packet);
    case 'H':
    case 'T': return "OK"; // there is one thread
    case 'q': return query(packet);
    default: return "";
    }
}

std::string Inspection::query(std::string_view packet) const {
    const std::string& description = registers_.target_description;
    if (packet.starts_with("qSupported"))
        return fmt::format("PacketSize={:x};QStartNoAckMode+;qXfer:features:read{}", max_packet_bytes,
                           description.empty() ? '-' : '+');
    // So GDB ends the run when it quits.
    if (packet.starts_with("qAttached")) return "0";
    constexpr std::string_view read_description = "qXfer:features:read:target.xml:";
    if (!packet.starts_with(read_description) || description.empty()) return "";
    Fields fields{packet, read_description.size()};
    const size_t offset = std::min<size_t>(fields.number(','), description.size());
    const std::string piece = description.substr(offset, fields.number());
    return (offset + piece.size() < description.size() ? 'm' : 'l') + piece;
}

std::string Inspection::in_other_order(std::string bytes) const {
    const auto number_bytes = std::ssize(bytes) > 16 ? 8 : std::ssize(bytes);
    for (auto number = bytes.begin(); system_.spec.core().is_big_endian && number != bytes.end();
         number += number_bytes)
        std::reverse(number, number + number_bytes);
    return bytes;
}

std::string Inspection::read_register(const Register& reg) const {
    std::string bytes(reg.bytes, '\0');
    if (reg.kind == Kind::Missing)
        return std::string(2 * bytes.size(), 'x'); // NOLINT(modernize-return-braced-init-list): that is two letters
    for (unsigned at = 0; at < reg.bytes; at += 8) {
        const uint64_t part = reg.kind == Kind::Pc ? machine_.pc() : machine_.read_register(reg.name, at / 8);
        std::memcpy(&bytes[at], &part, std::min(reg.bytes, 8U));
    }
    return to_hex(in_other_order(bytes));
}

// Writing what is there already must not disturb the pipeline.
std::string Inspection::write_register(const Register& reg, std::string_view bytes) {
    if (bytes.size() != reg.bytes || reg.kind == Kind::Missing) return invalid;
    if (read_register(reg) == to_hex(bytes)) return "OK";
    const std::string lowest_first = in_other_order(std::string{bytes});
    try {
        // Only the top part can be too large, so it goes first.
        for (unsigned number = (reg.bytes + 7) / 8; number-- > 0;) {
            uint64_t part = 0;
            std::memcpy(&part, &lowest_first[size_t{8} * number], std::min(reg.bytes, 8U));
            reg.kind == Kind::Pc ? machine_.set_pc(Address(part)) : machine_.write_register(reg.name, part, number);
        }
    } catch (const Error&) {
        return invalid;
    }
    return "OK";
}

std::string Inspection::write_registers(std::string_view packet) {
    const std::string bytes = Fields{packet, 1}.bytes();
    if (bytes.size() != 4 * registers_.expected) return invalid;
    for (size_t n = 0; n < registers_.expected; ++n) write_register(registers_.all[n], bytes.substr(4 * n, 4));
    return "OK";
}

// Only RAM, since reading a device may change it.
std::string Inspection::read_memory(Fields fields) const {
    const uint64_t begin = fields.number(',');
    const uint64_t end = begin + std::min<uint64_t>(fields.number(), max_packet_bytes / 2);
    std::string bytes;
    for (uint64_t at = begin; at < end && system_.is_ram(AddressRange::at(at, 1)); ++at)
        bytes += system_.text_at(AddressRange::at(at, 1));
    return bytes.empty() ? no_memory : to_hex(bytes);
}

std::string Inspection::write_memory(std::string_view packet) {
    Fields fields{packet, 1};
    const Address address = fields.number(',');
    const uint32_t size = fields.number(':');
    const std::string bytes = packet.front() == 'X' ? std::string{fields.rest()} : fields.bytes();
    if (bytes.size() != size) throw malformed(packet, "its data has another length than it says");
    if (!system_.is_ram(AddressRange::at(address, size))) return no_memory;
    if (size > 0) machine_.write_memory(address, {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
    return "OK";
}

std::string Inspection::list_registers() const {
    std::string text;
    for (const Register& reg : std::span{registers_.all}.subspan(registers_.expected)) {
        text += fmt::format("{:<14} 0x", reg.name);
        for (unsigned part = (reg.bytes + 7) / 8; part-- > 0;)
            text += fmt::format("{:0{}x}", machine_.read_register(reg.name, part), 2 * std::min(reg.bytes, 8U));
        text += '\n';
    }
    return text;
}

std::string Inspection::monitor(std::string_view command) {
    const std::string word = lower_case(trimmed(command));
    const Counters counters = machine_.counters();
    if (word == "cycles") {
        const uint64_t cycles = counters.cycles - std::exchange(last_cycles_, counters.cycles);
        const uint64_t instructions = counters.instructions - std::exchange(last_instructions_, counters.instructions);
        return fmt::format("cycles {} (+{})\ninstructions {} (+{})\n", counters.cycles, cycles, counters.instructions,
                           instructions);
    }
    if (word == "stalls") {
        std::string text;
        for (const auto& [cause, cycles] : counters.stalls)
            if (cycles > 0) text += fmt::format("{} {}\n", cause, cycles);
        return text;
    }
    if (word == "registers") return list_registers();
    if (word == "reset") {
        machine_.reset();
        last_cycles_ = last_instructions_ = 0;
        return "The machine is at cycle 0, with its memory as it was. Go on with 'load'.\n";
    }
    return "monitor cycles     cycles and instructions, and their rise since the last time\n"
           "monitor stalls     lost cycles by cause\n"
           "monitor registers  those beyond the general ones, such as the zone's\n"
           "monitor reset      start again at the entry point, from cycle 0\n";
}

} // namespace pzsim::gdb
