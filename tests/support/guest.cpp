#include "support/guest.hpp"

#include <fmt/format.h>

#include <sstream>

namespace pzsim::test {
namespace {

constexpr std::string_view default_script = R"(SECTIONS {
    .text 0x80000000 : { *(.text) }
    .tohost ALIGN(0x1000) : { *(.tohost) }
    .data ALIGN(0x1000) : { *(.data) }
    .bss : { *(.bss) }
})";

} // namespace

std::vector<std::string> directives(const std::string& source, const std::string& name) {
    const std::string prefix = "// " + name + ": ";
    std::vector<std::string> found;
    std::istringstream lines{source};
    for (std::string line; std::getline(lines, line);)
        if (line.starts_with(prefix)) found.push_back(line.substr(prefix.size()));
    return found;
}

Guest::Guest(const std::string& file_name, const std::string& source) {
    // ISA spec 2.2 has Zicsr and Zifencei in I. Naming them in -march would make GCC 12 link its 64-bit libraries.
    std::vector<std::string> command{"riscv64-unknown-elf-gcc",
                                     "-march=rv32imc",
                                     "-mabi=ilp32",
                                     "-misa-spec=2.2",
                                     write(file_name, source),
                                     "-o",
                                     elf()};
    std::string flags;
    if (file_name.ends_with(".c")) {
        flags = "-O2 -Wall --specs=picolibc.specs --oslib=semihost -Wl,--defsym=__flash=0x80000000,"
                "--defsym=__flash_size=0x100000,--defsym=__ram=0x80100000,--defsym=__ram_size=0x100000";
        if (source.find("--crt0=") == std::string::npos) flags += " --crt0=semihost";
    } else {
        const std::string script = fmt::format("{}", fmt::join(directives(source, "ld"), "\n"));
        command.push_back("-T" + write("link.ld", script.empty() ? default_script : script));
        flags = "-mno-relax -nostdlib -static -Wl,-e,_start,--no-relax,--no-warn-rwx-segments";
    }
    command.push_back("-I" + source_path("tests/cases"));
    std::istringstream words{fmt::format("{} {}", flags, fmt::join(directives(source, "flags"), " "))};
    for (std::string word; words >> word;) command.push_back(word);
    run_tool(command);
}

} // namespace pzsim::test
