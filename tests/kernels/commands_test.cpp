// pzsim kernel and pzsim tables, as a user runs them.
#include "bench.hpp"
#include "command_line.hpp"
#include "support/text.hpp"

using namespace pzsim::test;
using nlohmann::json;

namespace {

// FIPS 197, appendix C.1.
constexpr auto aes_example = "kernel aes key=000102030405060708090a0b0c0d0e0f block=00112233445566778899aabbccddeeff ";
constexpr auto aes_answer = "69c4e0d86a7b0430d8cdb78070b4c55a";

} // namespace

TEST_CASE("kernel prints its outputs and cycles, the same on both engines") {
    const json result = pzsim_json(aes_example);
    CHECK(result["machine"] == "zone");
    CHECK(result["outputs"] == json{{"block", aes_answer}});
    CHECK(result["checked_by"] == "OpenSSL");
    CHECK(pzsim_run(aes_example, {"--engine", "reference"}).output ==
          fmt::format("block = {}\ncycles = {}\n", aes_answer, result["cycles"].get<int>()));
    CHECK(pzsim_json(std::string{aes_example} + "--set zone.enabled=false")["variant"] == "base");
    CHECK_THAT(pzsim_run("kernel --list").output, contains("base, fast, fast-small, secure"));
}

TEST_CASE("kernel takes input as people type it") {
    const Finished typed = run_pzsim({"kernel", "ModExp", "Base = 0X04", "exponent=0d\r\n", "modulus=00:01 F1"});
    CHECK(typed.output == pzsim_run("kernel modexp base=4 exponent=d modulus=1f1").output);
    CHECK_THAT(typed.output, contains("result = 01bd\n"));
    // FIPS 180's digest of "abc".
    for (const char* message : {"message=0x61, 0x62, 0x63,", "message=0x6162 0x63"})
        CHECK_THAT(pzsim_run("kernel sha256", {message}).output, contains("digest = ba7816bf8f01cfea"));
    CHECK(pzsim_run("kernel sha256", {"message=0x1, 0x2"}).status == 125);
}

TEST_CASE("bad input is refused with its cure") {
    const auto [line, cure] = GENERATE(table<std::string, std::string>({
        {"kernel", "--list"},
        {"kernel modex", "did you mean 'modexp'"},
        {"kernel modexp --variant slow", "base, fast, fast-small, secure"},
        {"kernel modexp base=2 exponent=3 modulus=10", "give an odd one"},
        {"kernel modexp base=2 exponent=0 modulus=1", "at least 3"},
        {"kernel modexp base=2 exponent=3 modulus=1" + std::string(1024, '1'), "at most 4096"},
        {"kernel modexp base=2 exponent=ff modulus=7", "at most the modulus's 3"},
        {"kernel modexp base=2g exponent=3 modulus=7", "only 0-9 and a-f"},
        {"kernel modexp base= exponent=3 modulus=7", "give a number in hex"},
        {"kernel modexp base=2 modulus=7", "exponent is missing"},
        {"kernel modexp base=2 exponant=3 modulus=7", "did you mean 'exponent'"},
        {"kernel modexp base=2 base=2", "give it once"},
        {"kernel modexp 2", "KEY=VALUE"},
        {"kernel modexp base=2 exponent=3 modulus=7 --decrypt", "leave out --decrypt"},
        {"kernel modexp base=2 exponent=3 modulus=7 --variant fast --set zone.enabled=false", "no protected zone"},
        {"kernel aes key=0011 block=00", "16, 24 or 32"},
        {"kernel aes block=00 key=" + std::string(32, '0'), "give 16"},
        {"kernel hmac-sha256 --set zone.scratchpad.size=16 message= key=", "raise zone.scratchpad.size"},
        {"kernel des block=00 key=" + std::string(32, '0'), "8 for DES or 24 for 3DES"},
        {"kernel des block=00 key=" + std::string(16, '0'), "give 8"},
        {"kernel sha256 message= --variant lightweight --machine zone", "lacks the extension or device lightweight"},
        {"kernel sha256 message= --variant scalar-crypto", "lacks the extension or device zknh"},
        {"kernel sha1 message=abc", "two for each byte"},
        {"kernel hmac-sha256 message= key=" + std::string(24000, '0'), "raise zone.scratchpad.size"},
        {"kernel ecmul p=b a=0 b=1 x=2 y=4 k=1", "not on the curve"},
        {"kernel ecmul p=f a=0 b=1 x=2 y=3 k=1", "not a prime"},
        {"kernel ecmul p=b a=0 b=0 x=1 y=1 k=1", "singular"},
        {"kernel ecmul p=b a=0 b=1 x=d y=3 k=1", "modulo p"},
        {"kernel ecmul p=b a=0 b=1 x=2 y=3 k=20", "at most 5"},
        {"kernel tate curve=k4 p_x=1 p_y=1 q_x=1 q_y=1", "k2, kw4, nk4"},
        {"kernel tate curve=k2 p_x=1 p_y=1 q_x=1 q_y=1", "not on the curve"},
        {"kernel fp-inv p=11 a=1,2", "no such field"},
        {"tables zone/77", "zone/7/"},
        {"tables zone/5 --set zone.enabled=false", "no protected zone"},
        {"tables zone/8 --set zone.scratchpad.size=1KiB", "raise zone.scratchpad.size"},
    }));
    const Finished finished = pzsim_run(line);
    INFO(line.substr(0, 100));
    CHECK(finished.status == 125);
    CHECK(finished.output.empty());
    CHECK_THAT(finished.errors, contains(cure));
}

TEST_CASE("a kernel runs in any scratchpad that holds what it uses, and is refused in any smaller") {
    const std::string kernel = GENERATE(as<std::string>{}, aes_example, "kernel modexp base=2 exponent=3 modulus=7 ");
    const std::string line = kernel + "--machine " + GENERATE(zone_machines());
    const json usual = pzsim_json(line);
    const int used = usual["scratchpad_bytes"];
    const auto sized = [&](int bytes) { return fmt::format("{} --set zone.scratchpad.size={}", line, bytes); };
    CHECK(pzsim_json(sized(used + 16) + " --set zone.scratchpad.base=0x40000000")["cycles"] == usual["cycles"]);
    for (const int bytes : {1, 40, 100, used / 2, used - 100, used - 16}) {
        const Finished finished = pzsim_run(sized(bytes));
        CHECK(finished.status == 125);
        CHECK_THAT(finished.errors, contains("raise zone.scratchpad.size"));
    }
}

TEST_CASE("a cycle limit stops a kernel and the tables") {
    CHECK(pzsim_run(aes_example, {"--max-cycles", "500"}).status == 124);
    CHECK(pzsim_run("tables zone/7 --max-cycles 500").status == 124);
}

TEST_CASE("kernel checks the user's own variant") {
    const ScratchFolder folder;
    const std::string machine = GENERATE(zone_machines());
    const auto run_changed = [&](const std::string& from, const std::string& to) {
        std::string source = example_in("docs/kernels.md");
        source.replace(source.find(from), from.size(), to);
        return pzsim_run("kernel modexp base=4 exponent=d modulus=1f1 --firmware", {compile(folder, source, machine)});
    };
    const Finished right = run_changed("", "");
    CHECK(right.status == 0);
    CHECK_THAT(right.output, contains("result = 01bd\n"));

    const Finished wrong = run_changed("pz_in_base.data", "pz_in_exponent.data");
    CHECK(wrong.status == 1);
    CHECK_THAT(wrong.errors, contains("result = 01bd\n"));
    CHECK(run_changed("pz_in_base.data", "NULL").status == 126);
    CHECK_THAT(run_changed("PZ_KERNEL(pz_kernel)", "PZ_KERNEL(other)").errors, contains("no symbol 'pz_kernel'"));
}

TEST_CASE("the library's example runs") {
    const ScratchFolder folder;
    const std::string firmware = compile(folder, example_in("docs/crypto-library.md"), GENERATE(zone_machines()));
    CHECK(run_pzsim({"run", firmware}).output == std::string{aes_answer} + "\n");
}

TEST_CASE("the tables reproduce the zone's paper, and explain each larger gap") {
    const json tables = pzsim_json("tables zone/");
    CHECK(tables["skipped"].empty());
    int compared = 0, near = 0, calibrated = 0, twins = 0;
    for (const json& cell : tables["cells"]) {
        const std::string id = cell["id"];
        INFO(id);
        CHECK(cell["correct"] == true);
        calibrated += int(cell["role"] == "calibrated");
        twins += cell["machine"] == "zone" ? 1 : -1;
        if (cell["machine"] != "zone-xtensa" || cell["paper"].is_null()) continue;
        const double gap = std::abs(cell["measured"].get<double>() / cell["paper"].get<double>() - 1);
        if (gap > 0.25) CHECK(!cell["note"].get<std::string>().empty());
        if (id.starts_with("zone/7/rsa") && !id.ends_with("base")) CHECK(gap <= 0.15);
        compared += int(cell["unit"] == "cycles");
        near += int(cell["unit"] == "cycles" && gap <= 0.25);
    }
    CHECK(compared == 58);
    CHECK(near >= 40);
    CHECK(calibrated <= 3);
    CHECK(twins == 0);

    // The manual's figures hold for the compiler that it names.
    const std::string manual = read_file(source_path("docs/tables.md"));
    for (const json& cell : tables["cells"]) {
        const std::string compiler = tables["machines"][cell["machine"].get<std::string>()]["compiler"];
        const std::string figure = "| " + pzsim::grouped(cell["measured"]) + " |";
        CAPTURE(cell["id"], figure);
        if (manual.find("GCC" + compiler.substr(compiler.find(' '))) != manual.npos)
            CHECK(manual.find(figure) != manual.npos);
    }
}

TEST_CASE("the tables follow the seed and the machine, and not the number of jobs") {
    const std::string line = "tables zone/5/fp-inv/256 zone/5/fp-mul/1024 --machine zone-xtensa ";
    const json usual = pzsim_json(line)["cells"];
    REQUIRE(usual.size() == 2);
    CHECK(pzsim_json(line + "--jobs 1")["cells"] == usual);
    CHECK(usual[1]["least"] < usual[1]["most"]);

    const json reseeded = pzsim_json(line + "--seed 2")["cells"];
    CHECK(reseeded[0] == usual[0]);
    CHECK(reseeded[1]["measured"] != usual[1]["measured"]);

    // Eight limbs take 2 * 8 * 8 + 8 products.
    const int latency = int(*pzsim::MachineConfig::open("zone-xtensa").number("zone.multiplier.latency"));
    const json slower = pzsim_json(fmt::format("{}--set zone.multiplier.latency={}", line, latency + 1))["cells"];
    CHECK(slower[0]["measured"] == usual[0]["measured"].get<int>() + 136);
    CHECK(slower[0]["role"] == "predicted");
}

TEST_CASE("a cell keeps its settings however its preset is typed") {
    const std::string line = "tables compare/aes-128/scalar-crypto --machine ";
    CHECK(pzsim_json(line + "Zone")["cells"] == pzsim_json(line + "zone")["cells"]);
}

TEST_CASE("samples that share a machine count as they do on new ones") {
    using namespace pzsim::tables;
    const auto [name, variant, preset] = GENERATE(table<std::string, std::string, std::string>(
        {{"fp-inv", "fast", "zone"}, {"aes", "base", "vexriscv"}, {"b233-fp-inv", "coprocessor", "sir10us"}}));
    const auto machine = pzsim::MachineConfig::open(preset);
    const Kernel& kernel = find_kernel(name);
    const Code code = Code::bundled(kernel, kernel.variant(variant), machine);
    Random random{1, 0};
    std::vector<Task> tasks(3);
    for (Task& task : tasks) task = kernel.task(kernel.random_inputs("32", random));
    const std::vector<KernelRun> shared = run_samples(machine, code, tasks, {});
    for (size_t n = 0; n < tasks.size(); ++n) {
        const KernelRun alone = run_kernel(machine, code, tasks[n], {});
        CAPTURE(name, n);
        CHECK(shared[n].is_right());
        CHECK(shared[n].kernel == alone.kernel);
        CHECK(shared[n].stack_bytes == alone.stack_bytes);
        CHECK(shared[n].device_cycles == alone.device_cycles);
    }
}

TEST_CASE("the tables name the cells that a machine can't run") {
    const json tables = pzsim_json("tables zone/8 --machine zone --set zone.enabled=false");
    CHECK(tables["cells"].size() == 1);
    CHECK(tables["skipped"].size() == 2);
    CHECK_THAT(pzsim_run("tables zone/8 --set zone.enabled=false").output, contains("zone/8/aes-128/fast"));
}

TEST_CASE("each format says how it was made, and keeps a machine's name as text") {
    const auto [flags, escaped_name] = GENERATE(table<std::string, std::string>({
        {"--format text", "=<b>|%\""},
        {"--format csv", "\"'=<b>|%\"\"\""},
        {"--format markdown", "=\\<b\\>\\|%"},
        {"--format latex", "=\\textless{}b\\textgreater{}"},
        {"--html -", "=&#60;b&#62;|%&#34;"},
    }));
    const ScratchFolder folder;
    const std::string machine = folder.write("m.toml", "name = '=<b>|%\"'\ncore.isa = 'rv32im'\nzone.enabled = true\n");
    const Finished finished = pzsim_run("tables zone/8 --seed 4711 " + flags, {"--machine", machine});
    INFO(finished.errors);
    for (const char* part : {"aes-128/small", "4711", "-gcc ", "-O2", "zone.multiplier.latency=", "OpenSSL"})
        CHECK_THAT(finished.output, contains(part));
    CHECK_THAT(finished.output, contains(escaped_name));
}
