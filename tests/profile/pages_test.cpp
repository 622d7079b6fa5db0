// The HTML pages, in headless Chromium.
#include "profile/guests.hpp"

#include <nlohmann/json.hpp>

using namespace pzsim::test;
using nlohmann::json;

namespace {

const std::string hostile = "<script>alert(1)</script><img src=x>";

// Opens the page with in_browser.js added, and returns what the function of that name there has seen.
json look(const ScratchFolder& folder, const std::string& path, const std::string& function) {
    std::string page = read_file(path);
    const std::string charset = "<meta charset=\"utf-8\">";
    page.insert(page.find(charset) + charset.size(), "<script>" +
                                                         read_file(source_path("tests/profile/in_browser.js")) +
                                                         "report(" + function + ");</script>");
    // Chromium has no sandbox for root. No name resolves, so nothing reaches the network even if a page tries.
    const std::string dom =
        run_tool({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                  "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + folder.path("browser"),
                  "--window-size=1200,900", "--dump-dom", "file://" + folder.write("probed.html", page)});
    const std::string start = "<script id=\"seen\" type=\"application/json\">";
    const size_t at = dom.rfind(start);
    REQUIRE(at != dom.npos);
    json seen = json::parse(dom.substr(at + start.size(), dom.find("</script>", at) - at - start.size()));
    CHECK(seen["problems"] == json::array());
    CHECK(seen["links_out"] == json::array());
    CHECK(seen["overflows"] == false);
    return seen;
}

} // namespace

TEST_CASE("the profile's page draws the cycles to scale, answers clicks, and keeps names as text") {
    const ScratchFolder folder;
    const std::string elf = build(folder, "examples/zone-routine/plain.c");
    run_tool(
        {"riscv64-unknown-elf-objcopy", "--redefine-sym", "multiply=" + hostile, "--redefine-sym", "power==1+1", elf});
    const std::string page = folder.path("page.html");
    const json profile = json::parse(run_pzsim({"profile", elf, "-o", page, "--json", "-"}).output);
    json seen = look(folder, page, "profilePage");

    CHECK(seen["scripts"] == 1);
    CHECK(seen["hottest"] == hostile);
    CHECK(std::abs(seen["width"].get<double>() -
                   profile["functions"][0]["total"]["cycles"].get<double>() / profile["cycles"].get<double>()) < 0.005);
    CHECK(seen["shown_first"] == json{hostile});
    CHECK_THAT(seen["source"].get<std::string>(),
               contains("carry += (uint64_t)a->word[j] * b->word[i]") && contains("i < WORDS"));
    CHECK_THAT(seen["lit"].get<std::string>(), contains("mulhu"));
    CHECK_THAT(seen["diagram"].get<std::string>(), contains("mulhu") && contains("branch 2") && contains("flushed"));
    CHECK(seen["diagonal"] == true);
    CHECK(seen["shown_after_click"] == json{"=1+1"});
    CHECK(seen["zoomed_width"] == 1);
    CHECK(seen["first_by_total"] == "_start");
    CHECK(seen["filtered"] == json{"=1+1"});
}

TEST_CASE("the tables' page draws its bars") {
    const ScratchFolder folder;
    run_tool({PZSIM_PROGRAM, "tables", "zone/8", "--machine", "zone", "--html", folder.path("page.html")});
    json seen = look(folder, folder.path("page.html"), "chartPage");
    CHECK(seen["scripts"] == 0);
    CHECK(seen["marks"] > 1);
    CHECK_THAT(seen["text"].get<std::string>(), contains("Table 8"));
}

TEST_CASE("a sweep's page draws its chart, and keeps names as text") {
    const Guest guest = summing(100);
    run_tool({"riscv64-unknown-elf-objcopy", "--redefine-sym", "sum=" + hostile, guest.elf()});
    run_tool({PZSIM_PROGRAM, "sweep", guest.elf(), "--vary", "machine=zone,ibex,vexriscv", "--measure", hostile,
              "--html", guest.path("page.html")});
    json seen = look(guest, guest.path("page.html"), "chartPage");
    CHECK(seen["scripts"] == 0);
    CHECK(seen["marks"] >= 3);
    CHECK_THAT(seen["text"].get<std::string>(), contains(hostile) && contains("vexriscv"));
}
