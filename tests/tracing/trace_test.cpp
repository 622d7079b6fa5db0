#include "cli/guests.hpp"
#include "support/random_program.hpp"
#include "tracing/program.hpp"
#include "tracing/spike.hpp"

#include <fmt/core.h>

#include <set>
#include <sstream>

namespace pzsim::test {
namespace {

using Json = nlohmann::json;
using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
    Lines lines;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

std::string trace(const std::string& elf, const std::string& format, const Lines& flags = {}) {
    Lines arguments{"trace", elf, "--format", format, "--quiet"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const Finished finished = run_pzsim(arguments);
    CHECK_THAT(finished.errors, !contains("pzsim:"));
    return finished.output;
}

#ifdef __x86_64__
// Spike starts in a ROM, and runs on for a while after the program has asked to exit.
void check_against_spike(const std::string& elf, const std::string& isa, const std::string& memory,
                         size_t least_lines) {
    constexpr size_t rom_lines = 5;
    const Finished spike = run_program({fetch_spike(), "--isa=" + isa + "_zicntr_zihpm_zicclsm", "--priv=mu",
                                        "-m" + memory, "--instructions=1000000", "--log-commits", elf});
    const Lines expected = lines_of(spike.errors), ours = lines_of(trace(elf, "spike", {"--set", "core.isa=" + isa}));
    CAPTURE(spike.errors.substr(0, 200));
    REQUIRE(ours.size() >= least_lines);
    REQUIRE(expected.size() >= rom_lines + ours.size());
    const auto [our, their] = std::mismatch(ours.begin(), ours.end(), expected.begin() + rom_lines);
    if (our != ours.end()) CHECK(*our == *their);
    CHECK_THAT(ours.back(), contains(fmt::format("mem 0x{:08x}", Firmware::open(elf).symbol("tohost").address + 4)));
}

TEST_CASE("the commit log of random programs is Spike's") {
    const ScratchFolder folder;
    const std::string source =
        random_program(GENERATE(1, 2, 3), {.ending = ProgramOptions::Ending::Htif, .iterations = 30});
    check_against_spike(assemble_rv32(folder, source + "\n.globl fromhost\nfromhost: .skip 8\n"), "rv32imc",
                        "0x1000f000:0x1000000", 1000);
}

TEST_CASE("the commit log of CSRs, traps, atomics and user mode is Spike's") {
    const Guest guest{"guest.S", "// flags: -march=rv32imac_zicsr_zifencei\n"
                                 R"(
        .globl _start, tohost, fromhost
_start: csrw mstatus, zero; la t0, handler; csrw mtvec, t0; csrrw a0, mscratch, t0; csrr a1, mscratch
        csrsi mstatus, 8; csrs mstatus, zero; csrrci a0, mstatus, 8; li t1, -1; csrw mie, t1; csrw mie, zero
        csrw misa, a0; csrw mstatush, zero; csrwi mcounteren, 5; csrw mcountinhibit, zero; csrw mcycle, t0
        csrw minstreth, t0; csrw minstret, t0; csrw pmpaddr0, t1; csrwi pmpcfg0, 0x1f; csrw pmpaddr20, t0
        csrw mhpmcounter3, t0; csrw mhpmevent3, t0; csrw tselect, zero; csrw mtval, t1; csrw mcause, t1
        la s0, data; sb t1, 0(s0); sb zero, 0(s0); sh t1, 2(s0); lw zero, 0(s0); sw t1, 1(s0); lhu t2, 3(s0)
        amoadd.w a0, t1, (s0); lr.w a0, (s0); sc.w a1, t1, (s0); sc.w a1, t1, (s0); fence; fence.i
        ecall; .word 0xffffffff; la t0, user; csrw mepc, t0; csrw mstatus, zero; mret
user:   ecall; la t0, tohost; li t1, 1; sw t1, 0(t0); sw zero, 4(t0); j .
        .balign 4
handler: csrr t0, mcause; csrr t0, mepc; addi t0, t0, 4; csrw mepc, t0; mret
        .data; .balign 8
tohost: .dword 0
fromhost: .dword 0
data:   .dword 0
)"};
    check_against_spike(guest.elf(), "rv32imac", "128", 60);
}
#endif

TEST_CASE("the diagram shows stages, waits, wrong paths and traps") {
    const Guest guest = Guest::assembly(".option norvc\nla t0, 2f; csrw mtvec, t0; lw t1, 0(t0); add t1, t1, t1; j 1f\n"
                                        "nop; 1: div t1, t1, t1; ebreak; nop; nop; 2: nop; nop");
    CHECK(trace(guest.elf(), "text", {"--from-cycle", "5", "--to-cycle", "48"}) ==
          R"(     cycle   address  instruction                  F D X M W                         waited for

_start:
         5  8000000c  lw t1, 0(t0)                 FDXMW
         7  80000010  add t1, t1, t1                FD-XMW                           load_use 1
         8  80000014  jal zero, 0x8000001c           F-DXMW
            80000018  addi zero, zero, 0               f                             (flushed)
        43  8000001c  div t1, t1, t1                    FDX--~-MW                    jump 1, divide 33
        44  80000020  ebreak                             FD--~-X                     trap 1 (traps)
            80000024  addi zero, zero, 0                  f--~-d                     (flushed)
            80000028  addi zero, zero, 0                       f                     (flushed)
        47  8000002c  addi zero, zero, 0                        FDXMW                trap 2
)");
}

// Checks the order of the commands, and returns how many instructions have retired.
uint64_t retired_in_konata(const std::string& log) {
    const Lines lines = lines_of(log);
    REQUIRE(lines.at(0) == "Kanata\t0004");
    REQUIRE(lines.at(1).starts_with("C=\t"));
    std::set<int64_t> in_flight;
    int64_t introduced = 0, retired = 0;
    for (const std::string& line : std::span{lines}.subspan(2)) {
        char command = 0;
        int64_t id = 0, second = 0, third = 0;
        std::istringstream{line} >> command >> id >> second >> third;
        bool holds = command == 'C' ? id > 0 : in_flight.contains(id);
        if (command == 'I') holds = id == introduced++ && in_flight.insert(id).second;
        if (command == 'W') holds &= second < id;
        if (command == 'R') holds &= in_flight.erase(id) == 1 && (third == 1 || second == retired++);
        if (!holds) FAIL(line);
    }
    CHECK(in_flight.empty());
    return uint64_t(retired);
}

// The calls as "a(b()c())", the cycles of the function `branch`, and the stalls by cause.
struct Timeline {
    std::string calls;
    uint64_t branch_cycles = 0;
    std::map<std::string, uint64_t> stalls;

    explicit Timeline(const std::string& text) {
        const Json events = Json::parse(text)["traceEvents"];
        std::vector<Json> open;
        std::map<int, uint64_t> free_from;
        for (const Json& event : events) {
            if (event["ph"] == "M") continue;
            if (event["ts"] < free_from[event["tid"]]) FAIL(event.dump());
            free_from[event["tid"]] = event["ts"].get<uint64_t>() + event.value("dur", 0U);
            if (event["tid"] == 2) stalls[event["name"]] += event["dur"].get<uint64_t>();
            if (event["ph"] == "B") calls += open.emplace_back(event)["name"].get<std::string>() + "(";
            if (event["ph"] != "E") continue;
            if (open.back()["name"] == "branch")
                branch_cycles += event["ts"].get<uint64_t>() - open.back()["ts"].get<uint64_t>();
            open.pop_back();
            calls += ")";
        }
        CHECK(open.empty());
    }
};

TEST_CASE("on each core, every format agrees with the counts of a plain run") {
    const std::string machine = GENERATE(values(machine_of_each_core));
    CAPTURE(machine);
    const Program program{machine};
    const Json plain = program.plain_run();
    for (const std::string format : {"text", "spike", "konata", "perfetto"}) {
        const Finished traced = run_pzsim({"trace", program.elf(), "--format", format, "-o", program.path(format),
                                           "--measure", "branch", "--json", "-"});
        CHECK(traced.status == 5);
        CHECK(Json::parse(traced.output) == plain);
    }
    // The call that ends the run is logged too.
    const std::string log = read_file(program.path("spike"));
    CHECK(lines_of(log).size() == plain["instructions"]);
    CHECK_THAT(log, contains(fmt::format("mem 0x{:08x} 0x11223306\n", program.address("total"))));
    CHECK(retired_in_konata(read_file(program.path("konata"))) == plain["instructions"]);
    Timeline timeline{read_file(program.path("perfetto"))};
    for (const auto& [cause, cycles] : plain["stalls"].items()) CHECK(timeline.stalls[cause] == cycles);
    const std::string one_call = "branch(leaf()leaf())", calls = one_call + one_call + one_call;
    CHECK_THAT(timeline.calls, contains("main(" + calls + ")"));

    const Json& region = plain["regions"]["branch"];
    const Lines only{"--only", "branch"};
    CHECK(lines_of(trace(program.elf(), "spike", only)).size() == region["instructions"]);
    CHECK(retired_in_konata(trace(program.elf(), "konata", only)) == region["instructions"]);
    const Timeline part{trace(program.elf(), "perfetto", only)};
    CHECK(part.calls == calls);
    CHECK(part.branch_cycles == region["cycles"]);
    CHECK(timeline.branch_cycles == region["cycles"]);

    const std::string middle = std::to_string(plain["cycles"].get<int>() / 2);
    CHECK(trace(program.elf(), "spike", {"--to-cycle", middle}) +
              trace(program.elf(), "spike", {"--from-cycle", middle}) ==
          log);
}

TEST_CASE("a trace follows a sleep and an interrupt") {
    const Guest guest =
        Guest::assembly("la t0, handler; csrw mtvec, t0; li t0, 0x02004000; li t1, 1000000000\n"
                        "sw t1, 0(t0); sw zero, 4(t0); li t0, 128; csrw mie, t0; csrsi mstatus, 8; wfi\n"
                        "done: j done; .balign 4; handler: nop; stop: nop");
    const Lines flags{"--stop-at", "stop"};
    const Timeline timeline{trace(guest.elf(), "perfetto", flags)};
    CHECK(timeline.calls == "_start(handler())");
    CHECK(timeline.stalls.at("idle") > 4'999'999'900);
    CHECK(trace(guest.elf(), "text", flags).size() < 3000);
}

TEST_CASE("a call nests in Perfetto's track whichever register holds its return address") {
    const Guest guest = Guest::assembly("jal t0, saver; li a0, 0" + exit_with_a0 + "saver: jr t0");
    CHECK(Timeline{trace(guest.elf(), "perfetto")}.calls == "_start(saver())");
}

TEST_CASE("a symbol of any spelling stays text in a trace") {
    const Guest guest = Guest::assembly("jal 1f; 1:\n\"a\\\"\t\x1b\xff\": li a0, 0" + exit_with_a0);
    const std::string shown = R"(a\"\t\x1b\xff)";
    CHECK(Timeline{trace(guest.elf(), "perfetto")}.calls == "_start(" + shown + "())");
    for (const std::string format : {"text", "konata"}) CHECK_THAT(trace(guest.elf(), format), contains(shown));
}

TEST_CASE("a trace skips ahead at full speed, and streams in constant memory") {
    // Stepping through these 3,000,000,000 cycles would take many minutes.
    const Guest guest = Guest::assembly("li t0, 60000000; 1: div t1, t1, t1; .rept 12; nop; .endr; addi t0, t0, -1\n"
                                        "bnez t0, 1b; jal last; li a0, 0" +
                                        exit_with_a0 + "last: ret");
    if (default_engine() == Engine::Jit) {
        CHECK(lines_of(trace(guest.elf(), "spike", {"--only", "last"})).size() == 1);
        CHECK(retired_in_konata(
                  trace(guest.elf(), "konata", {"--from-cycle", "2000000000", "--to-cycle", "2000000050"})) == 15);
    }
    const auto peak_kib = [&](const std::string& format, const std::string& cycles) {
        return std::stoi(run_program({"time", "-f", "%M", PZSIM_PROGRAM, "trace", guest.elf(), "--quiet", "--format",
                                      format, "-o", "/dev/null", "--to-cycle", cycles})
                             .errors);
    };
    for (const std::string format : {"text", "spike", "konata", "perfetto"})
        CHECK(peak_kib(format, "500000") < peak_kib(format, "20000") + 1024);
}

TEST_CASE("a full disk or a closed pipe ends a trace with a message, and an old file stays whole") {
    const Guest guest = Guest::assembly("1: addi t0, t0, 1; j 1b");
    const auto through_shell = [&](const std::string& script) {
        return run_program({"bash", "-c", script, PZSIM_PROGRAM, guest.elf(), guest.path("out")});
    };
    check_refused({"trace", guest.elf(), "-o", "/dev/full"}, {"/dev/full: can't write it (No space left on device)"});
    const Finished piped = through_shell(R"(set -o pipefail; "$0" trace "$1" | head -1)");
    CHECK(piped.status == 125);
    CHECK_THAT(piped.errors, contains("can't write to standard output"));

    guest.write("out", "old");
    const Finished limited = through_shell(R"(trap '' XFSZ; ulimit -f 100; "$0" trace "$1" -o "$2")");
    CHECK(limited.status == 125);
    CHECK(through_shell(R"(cat "$2"*)").output == "old");
}

TEST_CASE("a trace that would be empty or ambiguous is refused") {
    const Guest guest = Guest::assembly("li a0, 0" + exit_with_a0 + "unused: ret");
    const auto refused = [&](Lines flags, const std::string& phrase) {
        flags.insert(flags.begin(), {"trace", guest.elf(), "--format", "Spike"});
        check_refused(flags, {phrase});
    };
    refused({"--only", "unsued"}, "did you mean 'unused'");
    refused({"--only", "unused"}, "never called");
    refused({"--from-cycle", "1000"}, "give a lower --from-cycle");
    refused({"--from-cycle", "9", "--to-cycle", "9"}, "no cycle lies");
    refused({"--json", "-"}, "both name stdout");
    refused({"-o", guest.elf()}, "would replace the firmware");
    refused({"-o", guest.path("missing/out")}, "can't write it");
}

} // namespace
} // namespace pzsim::test
