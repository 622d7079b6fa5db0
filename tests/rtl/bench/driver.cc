// Runs a program on the verilated module `bench`. Verilator builds this file, once for each core.
//
// usage: bench PROGRAM.elf WAIT_STATES CYCLES trace|count
// Cycle 0 is the first after reset. `trace` writes the pc and the cycle of each retirement, as two 32-bit words.
// `count` prints the instructions retired and the seconds that the cycles took.
#include "Vbench.h"
#include "Vbench__Dpi.h"

#include <elf.h>
#include <sys/mman.h>

#include <chrono>
#include <fstream>
#include <iostream>

namespace {

// DPI functions take no context.
auto* const ram = static_cast<char*>(
    mmap(nullptr, size_t{1} << 32, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

// Returns the entry point.
uint32_t load(const char* path) {
    std::ifstream file{path, std::ios::binary};
    file.exceptions(std::ios::failbit);
    const auto read = [&](uint32_t offset, void* to, uint32_t size) {
        file.seekg(offset).read(static_cast<char*>(to), size);
    };
    Elf32_Ehdr header;
    read(0, &header, sizeof header);
    for (uint32_t n = 0; n < header.e_phnum; ++n) {
        Elf32_Phdr segment;
        read(header.e_phoff + n * header.e_phentsize, &segment, sizeof segment);
        if (segment.p_type == PT_LOAD) read(segment.p_offset, ram + segment.p_paddr, segment.p_filesz);
    }
    return header.e_entry;
}

void tick(Vbench& bench) {
    bench.clock = 0;
    bench.eval();
    bench.clock = 1;
    bench.eval();
}

} // namespace

unsigned ram_read(unsigned address) {
    return reinterpret_cast<const uint32_t*>(ram)[address / 4];
}

void ram_write(unsigned address, unsigned data, unsigned byte_enables) {
    for (unsigned n = 0; n < 4; ++n)
        if (byte_enables >> n & 1) ram[(address & ~3U) + n] = char(data >> 8 * n);
}

int main(int count, char** arguments) {
    if (count != 5) return 2;
    Vbench bench;
    bench.entry = load(arguments[1]);
    bench.wait_states = std::stoul(arguments[2]);
    const uint32_t cycles = std::stoul(arguments[3]);
    const bool traces = arguments[4] == std::string{"trace"};

    // An asynchronous reset needs its edge.
    bench.reset = 0;
    bench.eval();
    bench.reset = 1;
    for (int n = 0; n < 4; ++n) tick(bench);
    bench.reset = 0;

    uint32_t instructions = 0;
    const auto start = std::chrono::steady_clock::now();
    for (uint32_t cycle = 0; cycle < cycles; ++cycle) {
        tick(bench);
        instructions += bench.retired;
        const uint32_t record[]{bench.retired_pc, cycle};
        if (traces && bench.retired) std::fwrite(record, sizeof record, 1, stdout);
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    if (!traces) std::cout << instructions << ' ' << seconds.count() << '\n';
}
