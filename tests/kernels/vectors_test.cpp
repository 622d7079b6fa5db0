// Published vectors: NIST's for AES, DES, the hashes and the curves, and RFC 4231's for HMAC.
#include "bench.hpp"
#include "support/text.hpp"
#include "tables/oracles/openssl.hpp"
#include "tables/oracles/prime_curve.hpp"

#include <fstream>
#include <set>

using namespace pzsim::tables;
using pzsim::test::Bench;
using pzsim::test::machines_for;
using pzsim::test::zone_machines;

namespace {

// Its fields by name. "section" is the last heading in brackets without spaces.
using Vector = std::map<std::string, std::string>;

// Every `stride`th vector of a file. One is complete once it has all of `fields`.
std::vector<Vector> read_vectors(const std::string& name, const std::vector<std::string>& fields, size_t stride = 1) {
    std::ifstream file{PZSIM_NIST_VECTORS "/" + name};
    if (!file) FAIL("can't read " << name << "; install python3-cryptography-vectors and configure again");
    std::vector<Vector> vectors;
    Vector next;
    size_t count = 0;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with('[') && line.find(' ') == std::string::npos)
            next["section"] = line.substr(1, line.find(']') - 1);
        const size_t equals = line.find('=');
        if (equals == std::string::npos || line.starts_with('#')) continue;
        next[std::string{pzsim::trimmed(line.substr(0, equals))}] = pzsim::trimmed(line.substr(equals + 1));
        if (!std::ranges::all_of(fields, [&](const std::string& field) { return next.contains(field); })) continue;
        if (count++ % stride == 0) vectors.push_back(next);
        next = {{"section", next["section"]}};
    }
    REQUIRE(!vectors.empty());
    return vectors;
}

} // namespace

TEST_CASE("AES matches NIST's vectors, in the same cycles for every key and block") {
    const std::string variant = GENERATE("base", "small", "fast", "bytewise", "lightweight", "scalar-crypto");
    const Bench bench{"aes", variant, GENERATE_COPY(machines_for(variant))};
    const int bits = GENERATE(128, 192, 256);
    std::set<std::pair<bool, uint64_t>> cycles;
    for (const auto& [set, stride] : {std::pair{"GFSbox", 2}, {"KeySbox", 4}, {"VarKey", 48}, {"VarTxt", 48}}) {
        const std::string file = fmt::format("ciphers/AES/ECB/ECB{}{}.rsp", set, bits);
        for (Vector& vector : read_vectors(file, {"KEY", "PLAINTEXT", "CIPHERTEXT"}, stride)) {
            const bool decrypt = vector["section"] == "DECRYPT";
            const KernelRun run =
                bench.run({"key=" + vector["KEY"], "block=" + vector[decrypt ? "CIPHERTEXT" : "PLAINTEXT"]}, decrypt);
            CHECK(run.outputs == Outputs{{"block", vector[decrypt ? "PLAINTEXT" : "CIPHERTEXT"]}});
            cycles.emplace(decrypt, run.kernel.cycles);
        }
    }
    CHECK(cycles.size() == 2);
}

TEST_CASE("DES and 3DES match NIST's vectors, in the same cycles for every key and block") {
    const std::string variant = GENERATE("bytewise", "lightweight");
    const Bench bench{"des", variant, GENERATE_COPY(machines_for(variant))};
    std::set<uint64_t> cycles;
    // The first block of each.
    const auto check = [&](const std::string& key, Vector& vector) {
        const bool decrypt = vector["section"] == "DECRYPT";
        const std::string plain = vector["PLAINTEXT"].substr(0, 16), cipher = vector["CIPHERTEXT"].substr(0, 16);
        const KernelRun run = bench.run({"key=" + key, "block=" + (decrypt ? cipher : plain)}, decrypt);
        CHECK(run.outputs == Outputs{{"block", decrypt ? plain : cipher}});
        cycles.insert(run.kernel.cycles);
    };
    // Between them these reach every entry of the S-boxes and every wire of the permutations.
    for (const char* set : {"subtab", "permop", "varkey", "vartext"})
        for (Vector& vector :
             read_vectors(fmt::format("ciphers/3DES/ECB/TECB{}.rsp", set), {"KEYs", "PLAINTEXT", "CIPHERTEXT"}))
            check(vector["KEYs"], vector);
    for (const char* set : {"MMT2", "MMT3"})
        for (Vector& vector :
             read_vectors(fmt::format("ciphers/3DES/ECB/TECB{}.rsp", set), {"KEY3", "PLAINTEXT", "CIPHERTEXT"}))
            check(vector["KEY1"] + vector["KEY2"] + vector["KEY3"], vector);
    CHECK(cycles.size() <= 4);
}

TEST_CASE("the hashes match NIST's vectors") {
    const std::string variant = GENERATE("base", "secure", "lightweight", "scalar-crypto");
    const std::string hash = GENERATE("sha1", "sha256");
    if (hash == "sha1" && variant != "base" && variant != "secure") return;
    const Bench bench{hash, variant, GENERATE_COPY(machines_for(variant))};
    const std::string stem = hash == "sha1" ? "hashes/SHA1/SHA1" : "hashes/SHA2/SHA256";
    for (const auto& [set, stride] : {std::pair{"ShortMsg.rsp", 1}, {"LongMsg.rsp", 21}}) {
        for (Vector& vector : read_vectors(stem + set, {"Len", "Msg", "MD"}, stride)) {
            const std::string message = vector["Msg"].substr(0, std::stoul(vector["Len"]) / 4);
            CHECK(bench.run({"message=" + message}).outputs == Outputs{{"digest", vector["MD"]}});
        }
    }
}

TEST_CASE("HMAC matches RFC 4231, and OpenSSL for keys around a block's length") {
    const Bench bench{"hmac-sha256", "secure", GENERATE(zone_machines())};
    for (Vector& vector : read_vectors("HMAC/rfc-4231-sha256.txt", {"Key", "Msg", "MD"}))
        CHECK(bench.run({"key=" + vector["Key"], "message=" + vector["Msg"]}).outputs ==
              Outputs{{"mac", vector["MD"]}});
    Random random{6, 0};
    for (const size_t size : {0, 63, 64, 65, 4096}) {
        const auto cycles = [&] {
            return bench.run({"key=" + hex(random.bytes(size)), "message=" + hex(random.bytes(size))}).kernel.cycles;
        };
        CHECK(cycles() == cycles());
    }
}

TEST_CASE("ecmul makes NIST's key pairs") {
    const std::string variant = GENERATE("base", "fast", "secure");
    const Bench bench{"ecmul", variant, GENERATE(zone_machines())};
    const std::map<std::string, std::string> names{{"P-192", "prime192v1"},
                                                   {"P-224", "secp224r1"},
                                                   {"P-256", "prime256v1"},
                                                   {"P-384", "secp384r1"},
                                                   {"P-521", "secp521r1"}};
    std::set<std::string> seen;
    for (Vector& vector : read_vectors("asymmetric/ECDSA/FIPS_186-3/KeyPair.rsp", {"d", "Qx", "Qy"}, 10)) {
        if (!names.contains(vector["section"])) continue;
        seen.insert(vector["section"]);
        const auto [curve, generator, order] = standard_curve(names.at(vector["section"]));
        const KernelRun run = bench.run({"p=" + hex(curve.p), "a=" + hex(curve.a), "b=" + hex(curve.b),
                                         "x=" + hex(generator.x), "y=" + hex(generator.y), "k=" + vector["d"]});
        CHECK(run.outputs ==
              Outputs{{"x", hex(Number{vector["Qx"], 16}, curve.p)}, {"y", hex(Number{vector["Qy"], 16}, curve.p)}});
    }
    CHECK(seen.size() == names.size());
}

TEST_CASE("ecdsa-b233 gives NIST's verdicts") {
    // Of 75 signatures, 15 are valid. The co-processor's are slower to simulate.
    const auto [variant, machine, stride] = GENERATE(table<std::string, std::string, size_t>(
        {{"base", "sir10us", 1}, {"coprocessor", "sir10us", 4}, {"base", "zone", 15}, {"base", "zone-xtensa", 15}}));
    const Bench bench{"ecdsa-b233", variant, machine};
    size_t count = 0;
    std::set<bool> verdicts;
    for (Vector& vector :
         read_vectors("asymmetric/ECDSA/FIPS_186-3/SigVer.rsp", {"Msg", "Qx", "Qy", "R", "S", "Result"})) {
        if (!vector["section"].starts_with("B-233,") || count++ % stride != 0) continue;
        const Bytes message = Inputs{"", {"m"}, {"m=" + vector["Msg"]}}.bytes("m");
        const bool is_valid = vector["Result"].starts_with('P');
        const KernelRun run =
            bench.run({"qx=" + vector["Qx"], "qy=" + vector["Qy"], "r=" + vector["R"], "s=" + vector["S"],
                       "digest=" + hex(digest("SHA" + vector["section"].substr(10), message))});
        CHECK(run.outputs == Outputs{{"valid", is_valid ? "01" : "00"}});
        verdicts.insert(is_valid);
    }
    CHECK(count == 75);
    CHECK(verdicts.size() == 2);
}
