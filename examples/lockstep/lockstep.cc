// Runs Verilated Ibex beside pzsim, through the C API, and stops at the first instruction on which they differ.
// Verilator builds this file.
//
// usage: lockstep FIRMWARE [--inject-bug]
// The bug is in Ibex's memory, which then drops a byte of each store after the thousandth.
#include "Vibex_top.h"

#include <pzsim/pzsim.h>

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>

namespace {

constexpr uint32_t ram_base = 0x8000'0000;
constexpr uint32_t ram_bytes = 1 << 16;
constexpr uint64_t longest_instruction = 1000; // in cycles

// Ibex, with a RAM that grants each request at once and answers in the next cycle.
struct Bench {
    Vibex_top core;
    std::vector<uint32_t> ram = std::vector<uint32_t>(ram_bytes / 4);
    bool has_bug = false;
    unsigned stores = 0;

    uint32_t& word(uint32_t address) { return ram[address % ram_bytes / 4]; }

    void reset() {
        core.boot_addr_i = ram_base;
        core.fetch_enable_i = 0b0101; // IbexMuBiOn
        core.scan_rst_ni = core.instr_gnt_i = core.data_gnt_i = core.rst_ni = 1;
        core.eval();
        core.rst_ni = 0; // an asynchronous reset needs its edge
        for (int n = 0; n < 4; ++n) tick();
        core.rst_ni = 1;
    }

    void tick() {
        core.clk_i = 0;
        core.eval();
        const bool fetches = core.instr_req_o, accesses = core.data_req_o;
        const uint32_t instruction = word(core.instr_addr_o), data = word(core.data_addr_o);
        if (accesses && core.data_we_o) store(core.data_addr_o, core.data_wdata_o, core.data_be_o);
        core.clk_i = 1;
        core.eval();
        core.instr_rvalid_i = fetches;
        core.instr_rdata_i = instruction;
        core.data_rvalid_i = accesses;
        core.data_rdata_i = data;
    }

    void store(uint32_t address, uint32_t value, unsigned lanes) {
        if (has_bug && ++stores > 1000) lanes &= lanes - 1;
        for (unsigned n = 0; n < 4; ++n)
            if (lanes >> n & 1) word(address) ^= (word(address) ^ value) & 0xffU << 8 * n;
    }
};

bool agree(const Vibex_top& ibex, uint64_t cycle, const pzsim_record& own) {
    const auto same = [&](const char* field, uint64_t in_ibex, uint64_t in_pzsim) {
        if (in_ibex == in_pzsim) return true;
        std::printf("instruction %" PRIu64 ", at 0x%08x: %s differs: 0x%" PRIx64 " in Ibex, 0x%" PRIx64 " in pzsim\n",
                    own.order, own.pc_rdata, field, in_ibex, in_pzsim);
        return false;
    };
    const uint64_t stored = (uint64_t{1} << 8 * __builtin_popcount(own.mem_wmask)) - 1;
    // Ibex also reports operands that the instruction does not have.
    return same("pc_rdata", ibex.rvfi_pc_rdata, own.pc_rdata) && same("insn", ibex.rvfi_insn, own.insn) &&
           same("trap", ibex.rvfi_trap, own.trap) &&
           (own.rs1_addr == 0 || same("rs1_rdata", ibex.rvfi_rs1_rdata, own.rs1_rdata)) &&
           (own.rs2_addr == 0 || same("rs2_rdata", ibex.rvfi_rs2_rdata, own.rs2_rdata)) &&
           same("rd_addr", ibex.rvfi_rd_addr, own.rd_addr) && same("rd_wdata", ibex.rvfi_rd_wdata, own.rd_wdata) &&
           ((own.mem_rmask | own.mem_wmask) == 0 || same("mem_addr", ibex.rvfi_mem_addr, own.mem_addr)) &&
           same("mem_wmask", ibex.rvfi_mem_wmask, own.mem_wmask) &&
           same("mem_wdata", ibex.rvfi_mem_wdata & stored, own.mem_wdata[0]) && same("cycle", cycle, own.cycle);
}

int compare(Bench& bench, pzsim_machine* machine) {
    for (uint64_t cycle = 0, last_retired = 0; cycle < last_retired + longest_instruction; ++cycle) {
        bench.tick();
        if (!bench.core.rvfi_valid) continue;
        last_retired = cycle;
        pzsim_record record;
        const int stop = pzsim_step_instruction(machine, &record);
        if (stop == PZSIM_EXIT) {
            std::printf("%" PRIu64 " instructions agree, cycle for cycle\n", record.order);
            return pzsim_exit_status(machine);
        }
        if (stop != PZSIM_INSTRUCTION_LIMIT) {
            std::printf("%s%s\n", pzsim_stop_message(machine), pzsim_error(machine));
            return 1;
        }
        if (!agree(bench.core, cycle, record)) return 1;
    }
    std::printf("Ibex has stopped retiring, at 0x%08x\n", pzsim_pc(machine));
    return 1;
}

} // namespace

int main(int count, char** arguments) {
    Bench bench;
    if (count == 3 && std::strcmp(arguments[2], "--inject-bug") == 0) {
        bench.has_bug = true;
    } else if (count != 2) {
        std::fprintf(stderr, "usage: lockstep FIRMWARE [--inject-bug]\n");
        return 2;
    }
    const std::unique_ptr<pzsim_machine, void (*)(pzsim_machine*)> machine{pzsim_new(), pzsim_free};
    if (pzsim_open(machine.get(), "ibex", PZSIM_DEFAULT_ENGINE) != 0 || pzsim_load(machine.get(), arguments[1]) != 0 ||
        pzsim_read_memory(machine.get(), ram_base, bench.ram.data(), ram_bytes) != 0) {
        std::fprintf(stderr, "%s\n", pzsim_error(machine.get()));
        return 2;
    }
    bench.reset();
    return compare(bench, machine.get());
}
