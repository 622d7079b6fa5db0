// What a guest can and can't do to the host, through picolibc's semihosting and the UART.
#include "machine/loaded.hpp"

#include <sys/stat.h>

namespace pzsim::test {
namespace {

namespace fs = std::filesystem;

// The exit status is the line, within `body`, of the check that failed.
Guest c_checks(const std::string& body) {
    return {"checks.c", "#include <errno.h>\n#include <semihost.h>\n#include <stdio.h>\n#include <string.h>\n"
                        "#define CHECK(ok) if (!(ok)) return __LINE__\n"
                        "int main(int argc, char** argv) {\n#line 1\n" +
                            body + "\nreturn 0; }\n"};
}

void check_passes(Machine& machine) {
    const Stop stop = machine.run(100'000'000);
    CAPTURE(stop.message);
    CHECK(stop.reason == StopReason::Exit);
    CHECK(stop.status == 0);
}

} // namespace

TEST_CASE("a guest reads, writes, renames and removes files in its folder") {
    const Guest guest = c_checks(R"(char text[32] = {0};
        FILE* file = fopen("sub/../inner-link", "r");
        CHECK(file && fread(text, 1, 32, file) == 5 && !strcmp(text, "given") && fclose(file) == 0);
        CHECK((file = fopen("sub/new", "w")) && fputs("abcdef", file) >= 0 && fclose(file) == 0);
        CHECK((file = fopen("sub/new", "a")) && fputs("gh", file) >= 0 && fclose(file) == 0);
        int handle = sys_semihost_open("sub/new", SH_OPEN_R_PLUS);
        CHECK(sys_semihost_flen(handle) == 8 && sys_semihost_istty(handle) == 0);
        CHECK(sys_semihost_seek(handle, 2) == 0 && sys_semihost_write(handle, "X", 1) == 0);
        CHECK(sys_semihost_read(handle, text, 32) == 27 && sys_semihost_read(handle, text, 32) == 32);
        CHECK(sys_semihost_close(handle) == 0 && sys_semihost_close(handle) == -1 && sys_semihost_errno() == EBADF);
        CHECK(sys_semihost_write(sys_semihost_open("sub/new", SH_OPEN_R), "no", 2) == 2);
        CHECK(sys_semihost_rename("sub/new", "result") == 0 && sys_semihost_remove("inner-link") == 0);
        CHECK(sys_semihost_open("absent", SH_OPEN_R) == -1 && sys_semihost_errno() == ENOENT);
        CHECK(sys_semihost_tmpnam(text, 7, 32) == 0 && sys_semihost_open(text, SH_OPEN_W) > 0);)");
    for (const Engine engine : both_engines()) {
        const ScratchFolder folder;
        fs::create_directory(folder.path("sub"));
        fs::create_symlink(folder.write("sub/given", "given"), folder.path("inner-link"));
        Machine machine = loaded(guest, engine, {}, {.folder = folder.path("")});
        check_passes(machine);
        CHECK(read_file(folder.path("result")) == "abXdefgh");
        CHECK(fs::exists(folder.path("sub/given")));
        CHECK(!fs::is_symlink(folder.path("inner-link")));
    }
}

TEST_CASE("a guest can't leave its folder or run a command") {
    const Guest guest = c_checks(R"(for (int n = 2; n < argc; ++n) {
            for (int mode = 0; mode < 12; ++mode) CHECK(sys_semihost_open(argv[n], mode) == -1);
            if (strchr(argv[n], '/') == NULL) continue;
            CHECK(sys_semihost_remove(argv[n]) != 0);
            CHECK(sys_semihost_rename(argv[n], "taken") != 0 && sys_semihost_rename("own", argv[n]) != 0);
        }
        CHECK(argc == 13 && sys_semihost_system(argv[1]) == -1);)");
    const ScratchFolder outer;
    const std::string secret = outer.write("secret", "kept");
    for (const char* name : {"box", "box/sub", "box2"}) fs::create_directory(outer.path(name));
    outer.write("box/own", "");
    fs::create_symlink(secret, outer.path("box/link"));
    fs::create_symlink("../made", outer.path("box/dangling"));
    fs::create_symlink("..", outer.path("box/up"));
    fs::create_symlink("loop", outer.path("box/loop"));
    REQUIRE(mkfifo(outer.path("box/pipe").c_str(), 0600) == 0);

    for (const Engine engine : both_engines()) {
        Machine machine =
            loaded(guest, engine, {},
                   {.arguments = {"guest", "true", "../secret", "sub/../../secret", secret, "link", "dangling",
                                  "up/secret", "up/made", "../box2/made", "loop", "pipe", "sub"},
                    .folder = outer.path("box")});
        check_passes(machine);
    }
    CHECK(read_file(secret) == "kept");
    CHECK(!fs::exists(outer.path("made")));
    CHECK(fs::is_empty(outer.path("box2")));
}

TEST_CASE("without a folder a guest has no file, and the user is told") {
    Machine machine =
        loaded(c_checks(R"(CHECK(sys_semihost_open("in.txt", SH_OPEN_R) == -1 && sys_semihost_errno() == EACCES);)"),
               default_engine());
    check_passes(machine);
    CHECK_THAT(machine.clues().at(0), contains("in.txt") && contains("--dir"));
}

TEST_CASE("a guest has its arguments, its input, its memory's bounds and clocks that follow the cycles") {
    const Guest guest = c_checks(R"(CHECK(argc == 3 && !strcmp(argv[1], "one") && !strcmp(argv[2], "two"));
        CHECK(getchar() == 'k');
        struct sys_semihost_block info;
        sys_semihost_heapinfo(&info);
        CHECK(info.heap_base < info.heap_limit && info.heap_limit <= info.stack_limit && info.stack_limit < info.stack_base);
        unsigned cycles;
        do __asm__ volatile("rdcycle %0" : "=r"(cycles)); while (cycles < 250000);
        CHECK(sys_semihost_time() == 2 && sys_semihost_clock() == 250);
        CHECK(sys_semihost_elapsed() * 100 / sys_semihost_tickfreq() == 250);)");
    for (const Engine engine : both_engines()) {
        Machine machine =
            loaded(guest, engine, {"core.clock_hz=100000"},
                   {.input = [](std::span<char> buffer) { return std::string{"k"}.copy(buffer.data(), 1); },
                    .arguments = {"guest", "one", "two"}});
        check_passes(machine);
    }
}

TEST_CASE("a host call with a buffer outside RAM is a fault") {
    const std::string call = GENERATE("sys_semihost_write(sys_semihost_open(\":tt\", 4), (void*)0x87fffff0, 17);",
                                      "sys_semihost_read(sys_semihost_open(\":tt\", 0), (void*)0x80000000, -1);",
                                      "sys_semihost_get_cmdline((char*)0xffffffff, 100);");
    const Stop stop = loaded(c_checks(call), default_engine()).run();
    CHECK(stop.reason == StopReason::Fault);
    CHECK_THAT(stop.message, contains("does not lie in RAM"));
}

TEST_CASE("the UART waits for input only when the guest has nothing else to do") {
    const Guest guest = Guest::assembly(R"(
        li s0, 0x10000000
        lbu s1, 5(s0)
        li t0, 1; sb t0, 1(s0)
        li t1, 0x0c000000; sw t0, 40(t1)
        li t1, 0x0c002000; li t0, 1 << 10; sw t0, 0(t1)
        li t0, 1 << 11; csrw mie, t0
        wfi
        lbu s2, 0(s0)
        wfi)");
    for (const Engine engine : both_engines()) {
        std::string_view input = "z";
        Machine machine =
            loaded(guest, engine, {},
                   {.input = [&](std::span<char> buffer) { return std::exchange(input, "").copy(buffer.data(), 1); },
                    .input_is_ready = [] { return false; }},
                   "virt");
        CHECK(machine.run().reason == StopReason::Idle);
        CHECK(machine.read_register("s1") == 0x60);
        CHECK(machine.read_register("s2") == 'z');
        CHECK(machine.counters().cycles < 100);
    }
}

} // namespace pzsim::test
