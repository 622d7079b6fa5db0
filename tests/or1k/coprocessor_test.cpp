// SIR10US's co-processor: its registers, its time, and the firmware that uses it.
#include "kernels/bench.hpp"
#include "or1k/programs.hpp"
#include "tables/oracles/binary_curve.hpp"
#include "tables/oracles/openssl.hpp"

#include <pzsim/b233.h>

#include <numeric>

using namespace pzsim::tables;

namespace pzsim::test {
namespace {

// r4 points at the co-processor, whose operands 1 and 2 are 6 and 3. The program exits with r3.
Stop run_driver(const std::string& code) {
    const ScratchFolder folder;
    return Or1kMachine{assemble_or1k(folder, ".globl _start\n_start: li r4, 0x70000000; li r5, 6; l.sw 32(r4), r5\n"
                                             "li r5, 3; l.sw 64(r4), r5\n" +
                                                 code + "\nl.nop 1")}
        .finish();
}

std::string start(uint32_t command) {
    return fmt::format("li r5, {}; l.sw 0x400(r4), r5\n", command);
}

// What follows executes that many cycles after the instruction before.
std::string after(unsigned cycles) {
    return fmt::format(".rept {}\nl.nop\n.endr\n", cycles - 1);
}

const std::string read_status = "l.lwz r3, 0x404(r4)", read_result = "l.lwz r3, 0(r4)";

std::string verdict(const Bench& bench, const b233::Point& key, const b233::Signature& signature, const Bytes& digest) {
    return bench
        .run({"qx=" + hex(key.x), "qy=" + hex(key.y), "r=" + hex(signature.r), "s=" + hex(signature.s),
              "digest=" + hex(digest)})
        .outputs[0]
        .second;
}

} // namespace

TEST_CASE("a command's result appears after the cycles of the paper's Table I, and the core runs on meanwhile") {
    const auto [operation, cycles, result] =
        GENERATE(table<pz_b233_operation, unsigned, int>({{PZ_F2M_ADD, 35, 5},
                                                          {PZ_F2M_SQUARE, 122, 20},
                                                          {PZ_F2M_MULTIPLY, 574, 10},
                                                          {PZ_FP_SUBTRACT, 38, 3},
                                                          {PZ_FP_MULTIPLY, 15'929, 18},
                                                          {PZ_B233_MOVE, 35, 6}}));
    const std::string command = start(PZ_B233_COMMAND(operation, 0, 1, 2));
    CHECK(run_driver(command + after(cycles - 1) + read_status).status == PZ_B233_BUSY);
    CHECK(run_driver(command + after(cycles - 1) + read_result).status == 0);
    CHECK(run_driver(command + after(cycles) + read_status).status == 0);
    CHECK(run_driver(command + after(cycles) + read_result).status == result);
}

TEST_CASE("a command while busy is refused, and a wrong access is a bus error") {
    const std::string both =
        start(PZ_B233_COMMAND(PZ_F2M_ADD, 0, 1, 2)) + start(PZ_B233_COMMAND(PZ_B233_MOVE, 0, 1, 0));
    CHECK(uint32_t(run_driver(both + read_status).status) == (PZ_B233_BUSY | PZ_B233_REFUSED));
    CHECK(run_driver(both + after(100) + read_result).status == 5);
    for (const int bit : {0, 1, 2, 3, 233}) {
        const std::string test = start(PZ_B233_COMMAND(PZ_B233_TEST_BIT, 0, 1, bit)) + after(2);
        CHECK(run_driver(test + read_status).status == (bit == 1 || bit == 2 ? int{PZ_B233_BIT} : 0));
    }
    for (const std::string& wrong :
         {start(0), start(PZ_B233_COMMAND(11, 0, 0, 0)), start(PZ_B233_COMMAND(PZ_FP_ADD, 32, 0, 0)),
          std::string{"l.sb 0(r4), r5"}, std::string{"l.sw 0x404(r4), r5"}})
        CHECK(run_driver(wrong).reason == StopReason::Fault);
}

TEST_CASE("the field operations of B-233 agree with OpenSSL and GMP") {
    const std::string operation =
        GENERATE("f2m-add", "f2m-square", "f2m-mul", "f2m-inv", "fp-add", "fp-sub", "fp-mul", "fp-inv");
    const Bench bench{"b233-" + operation, GENERATE("base", "coprocessor"), "sir10us"};
    Random random{1, 0};
    const bool has_b = bench.random_inputs("", random).size() == 2;
    const Number greatest = (operation.starts_with("fp") ? b233::order() : Number{1} << 233) - 1;
    for (const Number& a : {Number{0}, Number{1}, Number{Number{1} << 232}, greatest})
        for (const Number& b : has_b ? std::vector<Number>{0, 1, greatest} : std::vector<Number>{0})
            bench.run(has_b ? std::vector{"a=" + hex(a), "b=" + hex(b)} : std::vector{"a=" + hex(a)});
    for (int sample = 0; sample < 8; ++sample) bench.run(bench.random_inputs("", random));
}

TEST_CASE("addition and inversion in Fp take a varying time, with the paper's mean") {
    const auto [kernel, paper, samples] =
        GENERATE(table<std::string, double, int>({{"b233-fp-add", 46, 400}, {"b233-fp-inv", 33'000, 60}}));
    const Bench bench{kernel, "coprocessor", "sir10us"};
    Random random{2, 0};
    std::vector<uint64_t> cycles(samples);
    for (uint64_t& count : cycles) count = bench.run(bench.random_inputs("", random)).device_cycles;
    CHECK(std::ranges::min(cycles) < std::ranges::max(cycles));
    CHECK(std::abs(double(std::reduce(cycles.begin(), cycles.end())) / samples / paper - 1) < 0.02);
}

TEST_CASE("ecdsa-b233 handles equal and opposite points, and refuses what is out of range") {
    const Bench bench{"ecdsa-b233", GENERATE("base", "coprocessor"), "sir10us"};
    const Number order = b233::order();
    const Bytes digest(32, 0xff);
    // The key is G or -G, so their sum needs a doubling or is at infinity.
    for (const Number& private_key : {Number{1}, Number{order - 1}})
        CHECK(verdict(bench, b233::public_key(private_key), b233::sign(private_key, 12345, digest), digest) == "01");

    const b233::Point key = b233::public_key(7);
    const auto [r, s] = b233::sign(7, 99, {0});
    CHECK(verdict(bench, key, {r, s}, {0}) == "01");
    for (const Number& bad : {Number{0}, order, Number{s + order}, Number{s + (Number{1} << 256)}}) {
        CHECK(verdict(bench, key, {r, bad}, {0}) == "00");
        CHECK(verdict(bench, key, {bad, s}, {0}) == "00");
    }
    CHECK(verdict(bench, {key.x, key.y ^ 1}, {r, s}, {0}) == "00");
    CHECK(verdict(bench, {key.x + (Number{1} << 233), key.y}, {r, s}, {0}) == "00");
    // With u1 = order - 7 and u2 = 1, the sum is at infinity.
    const Bytes opposite = stored({Number{(order - 7) << 23}}, 32);
    CHECK(verdict(bench, key, {1, 1}, {opposite.rbegin(), opposite.rend()}) == "00");

    // The point of order 2 has x = 0 and y^2 = b. An even u2 hides it, so only the check of the key refuses this.
    Number root{"66647ede6c332c7f8c0923bb58213b333b20e9ce4281fe115f7d8f90ad", 16};
    for (int n = 1; n < PZ_B233_BITS; ++n) root = b233::binary_product(root, root);
    uint8_t u1 = 1;
    while (b233::public_key(u1).x % order % 2 != 0) ++u1;
    CHECK(verdict(bench, {0, root}, {b233::public_key(u1).x % order, 1}, {u1}) == "00");
}

TEST_CASE("a verification fits the chip's 8 KiB of code and 2 KiB of data, and survives a checkpoint") {
    const b233::Point key = b233::public_key(1234567);
    const b233::Signature signature = b233::sign(1234567, 7654321, {'a', 'b', 'c'});
    std::string numbers;
    for (const Number& number : {key.x, key.y, signature.r, signature.s})
        for (const Number& word : stored_numbers(stored({number}, 32), 4)) numbers += "0x" + hex(word) + ",";
    const ScratchFolder folder;
    const std::string source = folder.write(
        "verify.c",
        "#include <pzsim/b233.h>\n#include <unistd.h>\nstatic const uint32_t n[] = {" + numbers +
            "};\n"
            "void pz_start(void) { _exit(pz_b233_verify_coprocessor(&(pz_b233_signed){n, n + 8, n + 16, n + 24, "
            "(const uint8_t*)\"abc\", 3})); }");
    const std::string script = folder.write(
        "chip.ld",
        "ENTRY(_start) MEMORY { code : ORIGIN = 0, LENGTH = 8K  data : ORIGIN = 0x80000000, LENGTH = 2K }\n"
        "SECTIONS { .text 0x100 : { *(.text*) } >code  .data : { *(.rodata* .data* .bss*) end = .; } >data }\n"
        "__stack = 0x80000800; __tls_base = 0;");
    const std::string program = compile_or1k(folder, {source, "-T", script, "-Wl,--gc-sections"});
    const std::vector<std::string> chip{"memory.low.size=8KiB", "ram.size=2KiB"};
    Or1kMachine first{program, default_engine(), chip}, second{program, default_engine(), chip};
    first.run(1'000'000);
    second.restore(first.checkpoint());
    CHECK(second.finish().status == 1);
    CHECK(second.firmware.symbol("end").address + second.peak_stack() + 32 < 0x8000'0800);
}

TEST_CASE("the example hashes in the time that the co-processor takes anyway") {
    const ScratchFolder folder;
    Or1kMachine machine{compile_or1k(folder, {source_path("examples/hash-meanwhile/hash_meanwhile.c")})};
    REQUIRE(machine.finish().status == 0);
    Bytes message(4096);
    std::iota(message.begin(), message.end(), 0);
    const auto cycles_after = [&](const std::string& label) {
        return std::stoul(machine.output.substr(machine.output.find(label) + label.size()));
    };
    const uint64_t in_turn = cycles_after("in turn: "), at_once = cycles_after("at once: ");
    CHECK(machine.output == fmt::format("in turn: {} cycles, SHA-256 {}\nat once: {} cycles, SHA-256 {}\n", in_turn,
                                        hex(digest("SHA256", message)), at_once, hex(digest("SHA256", message))));
    CHECK(at_once < 8 * 33'000 * 103 / 100);
    CHECK(in_turn > at_once * 3 / 2);
}

} // namespace pzsim::test
