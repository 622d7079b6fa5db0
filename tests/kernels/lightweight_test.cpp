// The lightweight instructions, their tables, and the table that compares the designs.
#include "bench.hpp"
#include "command_line.hpp"
#include "tables/formula.hpp"

using namespace pzsim;
using namespace pzsim::tables;
using namespace pzsim::test;
using nlohmann::json;

namespace {

auto lightweight_machines() {
    return Catch::Generators::values<std::string>({"lightweight", "lightweight-xtensa"});
}

// By id, on each cell's first machine.
std::map<std::string, json> first_figures(const json& tables) {
    CHECK(tables["skipped"].empty());
    std::map<std::string, json> figures;
    for (const json& cell : tables["cells"]) figures.emplace(cell["id"], cell);
    return figures;
}

} // namespace

TEST_CASE("single lightweight instructions give the standards' worked values, in one cycle each") {
    const ScratchFolder folder;
    const std::string machine = GENERATE(lightweight_machines());
    // FIPS 197, appendices A.1 and B: row 1 and column 0 of the first round. FIPS 46-3: IP takes bit 58 first and bit
    // 7 last, PC-1 starts C with bit 57 and ends D with bit 4, and PC-2 starts with bit 14 and ends with bit 32.
    const std::string source = R"(
#include <pzsim/lightweight.h>
#define EXPECT(value, wanted) if ((value) != (wanted)) return __LINE__
__attribute__((noipa)) uint32_t nothing(uint32_t x) { return x; }
__attribute__((noipa)) uint32_t chain(uint32_t x) {
    return pz_sha256_schedule(pz_des_f(pz_aes_mix(pz_aes_sub_shift(x, 1, 0), 1)));
}
int main(void) {
    EXPECT(pz_aes_sub_shift(0xf8c6f43d, 1, 0), 0x2741b4bf);
    EXPECT(pz_aes_sub_shift(0x2741b4bf, 1, 1), 0xf8c6f43d);
    EXPECT(pz_aes_sub_shift(0x3c4fcf09, 1, 0), 0x01eb848a);
    EXPECT(pz_aes_mix(0x305dbfd4, 0), 0xe5816604);
    EXPECT(pz_aes_mix(0xe5816604, 1), 0x305dbfd4);
    EXPECT(pz_des_ip_left(0, 1 << (64 - 58)), 0x80000000);
    EXPECT(pz_des_ip_right(1 << (32 - 7), 0), 1);
    EXPECT(pz_des_fp_right(0x80000000, 0), 1 << (64 - 58));
    EXPECT(pz_des_fp_left(0, 1), 1 << (32 - 7));
    EXPECT(pz_des_pc1_c(0, 1 << (64 - 57)), 1 << 27);
    EXPECT(pz_des_pc1_d(1 << (32 - 4), 0), 1);
    EXPECT(pz_des_pc2_c(0xf0000000 | 1 << (28 - 14)), 1 << 23);
    EXPECT(pz_des_pc2_d(0xf0000000 | 1 << (56 - 32)), 1);
    EXPECT(pz_des_rotate_1(0xf8000000), 1);
    EXPECT(pz_des_rotate_2(0xfc000001), 7);
    pz_des_join_key(0, 0);
    const uint32_t with_no_key = pz_des_f(0x12345678);
    pz_des_join_key(0xff000000, 0xff000000);
    EXPECT(pz_des_f(0x12345678), with_no_key);
    chain(nothing(1));
})";
    const json run = pzsim_json(fmt::format("run {} --machine {} --measure nothing --measure chain",
                                            compile(folder, source, machine), machine));
    CHECK(run["regions"]["chain"]["cycles"] == run["regions"]["nothing"]["cycles"].get<int>() + 4);
    CHECK_THAT(pzsim_run("run " + folder.path("a.elf")).errors, contains("--set lightweight.enabled=true"));
}

TEST_CASE("the example of the lightweight instructions runs") {
    const ScratchFolder folder;
    const std::string machine = GENERATE(lightweight_machines());
    const std::string firmware = compile(folder, example_in("docs/lightweight.md"), machine);
    CHECK(run_pzsim({"run", "--machine", machine, firmware}).output == "01eb848a\n");
}

TEST_CASE("the instructions take away the leak of table look-ups") {
    const auto [kernel, variant, shape, leaks] = GENERATE(table<std::string, std::string, std::string, bool>({
        {"aes", "bytewise", "32", true},
        {"des", "bytewise", "24", true},
        {"aes", "lightweight", "32", false},
        {"des", "lightweight", "24", false},
        {"sha256", "lightweight", "150", false},
        {"aes", "scalar-crypto", "32", false},
        {"sha256", "scalar-crypto", "150", false},
    }));
    const std::string chosen = variant;
    const Bench bench{kernel, variant, GENERATE_COPY(machines_for(chosen))};
    Random random{8, 0};
    for (int decrypt = 0; decrypt <= int{kernel != "sha256"}; ++decrypt) {
        const KernelRun run = bench.run(bench.random_inputs(shape, random), decrypt != 0, true);
        CHECK(run.has_read_secret);
        CHECK(run.findings.empty() != leaks);
    }
}

TEST_CASE("a kernel's default variant and machine suit each other") {
    const auto chosen = [](const std::string& line) {
        const json run = pzsim_json("kernel " + line);
        return fmt::format("{} on {}", run["variant"].get<std::string>(), run["machine"].get<std::string>());
    };
    const std::string des = "des key=0101010101010101 block=8000000000000000";
    CHECK(chosen(des) == "lightweight on lightweight");
    CHECK(chosen(des + " --machine ibex") == "bytewise on ibex");
    CHECK(chosen("sha256 message=") == "secure on zone");
    CHECK(chosen("sha256 message= --variant lightweight") == "lightweight on lightweight");
    CHECK(chosen("sha256 message= --machine lightweight-xtensa") == "lightweight on lightweight-xtensa");
    CHECK(chosen("sha256 message= --machine ibex --set core.isa=rv32im_zknh") == "scalar-crypto on ibex");
}

TEST_CASE("the tables reach the lightweight paper's speed-ups, and explain each larger gap") {
    const auto figures = first_figures(pzsim_json("tables lightweight/"));
    for (const char* job : {"aes", "sha256", "des", "3des"}) {
        const json& cell = figures.at(fmt::format("lightweight/speed-up/{}/mean", job));
        const double gap = cell["measured"].get<double>() / cell["paper"].get<double>() - 1;
        CHECK(gap >= -0.25);
        if (gap > 0.25) CHECK(!cell["note"].get<std::string>().empty());
    }
    const json &before = figures.at("lightweight/aes/128/encrypt/bytewise"),
               &after = figures.at("lightweight/aes/128/encrypt/lightweight");
    CHECK(figures.at("lightweight/speed-up/aes/128-encrypt")["measured"] ==
          before["measured"].get<double>() / after["measured"].get<double>());
    for (const char* count : {"code_bytes", "data_bytes", "accesses"}) CHECK(after[count] < before[count]);
    // Two S-boxes, six tables of products, and four operands of two words; and up to three bytes of padding.
    CHECK(before["data_bytes"].get<int>() / 4 * 4 == 8 * 256 + 4 * 8);
    // At the least, each of 44 words of round key is stored and loaded, and three times 16 bytes come in or go out.
    CHECK(after["accesses"] >= 2 * 44 + 3 * 16);
}

TEST_CASE("a formula runs the cells that it needs, and shows only itself") {
    const json alone = pzsim_json("tables lightweight/speed-up/des/mean --machine lightweight")["cells"];
    REQUIRE(alone.size() == 1);
    CHECK(alone[0]["checked_by"] == "OpenSSL");
    const json without =
        pzsim_json("tables lightweight/speed-up/des/mean lightweight/des/single/encrypt/bytewise --machine zone");
    CHECK(without["skipped"][0]["id"] == "lightweight/speed-up/des/mean");
}

TEST_CASE("a formula follows the rules of arithmetic") {
    const CellReader read = [](const std::string& id, const std::string& count) {
        return id == "a/b-c" && count.empty() ? 6 : 1;
    };
    CHECK(evaluate_formula("1 + {a/b-c} / 2 * 5e-1 - (4-1-{a/b-c seconds}) ", read) == 0.5);
    for (const char* broken : {"", "1 +", "(1", "{a/b-c", "1 2", "x"})
        CHECK_THROWS_AS(evaluate_formula(broken, read), Error);
}

TEST_CASE("the comparison has each design's cycles, memory, gates and leaks") {
    const auto figures = first_figures(pzsim_json("tables compare/aes-128/ compare/ecdsa-b233/coprocessor"));
    for (const auto& [id, cell] : figures) {
        INFO(id);
        for (const char* count : {"measured", "code_bytes", "data_bytes", "stack_bytes"}) CHECK(cell.at(count) > 0);
        const bool is_bare = id.find("/bare/") != std::string::npos;
        CHECK(cell["added_gates"].is_null() == (is_bare || id.ends_with("scalar-crypto")));
        // A verification has no secret.
        CHECK(cell["leaks"] == (id.ends_with("coprocessor") ? json() : is_bare ? json{"address"} : json::array()));
    }
    CHECK(figures.size() == 7);

    const json& small = figures.at("compare/aes-128/zone/small");
    for (const std::string flags :
         {"--format text", "--format csv", "--format markdown", "--format latex", "--html -"}) {
        std::string output = pzsim_run("tables compare/aes-128/zone/small " + flags).output;
        std::erase(output, ',');
        for (const char* count : {"measured", "code_bytes", "added_gates"})
            CHECK_THAT(output, contains(small[count].dump()));
    }
}

TEST_CASE("the tables skip what the flags rule out on some machines, and refuse flags that suit none") {
    const json big_endian = pzsim_json("tables compare/aes compare/sha lightweight/des/single --machine sir10us");
    CHECK(big_endian["cells"].size() == 5);
    const json no_zone = pzsim_json("tables compare/aes-128/bare/tables tuned/mac/x25519 --set zone.enabled=false");
    CHECK(no_zone["cells"].size() == 2);
    CHECK(no_zone["skipped"][0]["machine"] == "zone-mac");
    CHECK_THAT(pzsim_run("tables --set zone.enabeld=false").errors, Catch::StartsWith("pzsim: --set"));
}
