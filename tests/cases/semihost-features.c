// ":semihosting-features" must act as a read-only file that starts with "SHFB" and can be
// open twice at once. SYS_READ and SYS_WRITE return the number of bytes NOT transferred,
// and ":tt" opened for writing is the console.
// expect-stdout: written through :tt
#include <string.h>

enum { OPEN = 1, CLOSE = 2, WRITE = 5, READ = 6, ISTTY = 9, SEEK = 10, FLEN = 12 };

static int call(int op, const volatile void* arg) {
    register int a0 __asm__("a0") = op;
    register const volatile void* a1 __asm__("a1") = arg;
    __asm__ volatile(".balign 16\n.option push\n.option norvc\n"
                     "slli x0, x0, 0x1f\nebreak\nsrai x0, x0, 7\n.option pop"
                     : "+r"(a0), "+r"(a1)
                     :
                     : "memory");
    return a0;
}
#define SYS(op, ...) call(op, (int[]){__VA_ARGS__})
#define CHECK(n, ok)                                                                                                   \
    do {                                                                                                               \
        if (!(ok)) return n;                                                                                           \
    } while (0)

static int open_name(const char* name, int mode) {
    return SYS(OPEN, (int)name, mode, strlen(name));
}

int main(void) {
    static const char name[] = ":semihosting-features", line[] = "written through :tt\n";
    char buf[8];

    int a = open_name(name, 0), b = open_name(name, 1);
    CHECK(1, a != -1 && a != 0);
    CHECK(2, b != -1 && b != 0 && b != a);
    CHECK(3, open_name(name, 4) == -1);
    int length = SYS(FLEN, a);
    CHECK(4, length >= 5);
    CHECK(5, SYS(ISTTY, a) == 0);

    // Each handle has a position of its own.
    CHECK(6, SYS(READ, a, (int)buf, 3) == 0 && !memcmp(buf, "SHF", 3));
    CHECK(7, SYS(READ, b, (int)buf, 4) == 0 && !memcmp(buf, "SHFB", 4));
    CHECK(8, SYS(READ, a, (int)buf, 2) == 0 && buf[0] == 'B');
    CHECK(9, buf[1] & 1); // SYS_EXIT_EXTENDED, without which no exit status gets out

    // A read that runs into the end, then one that starts there.
    CHECK(10, SYS(SEEK, a, length - 2) == 0);
    CHECK(11, SYS(READ, a, (int)buf, 8) == 6);
    CHECK(12, SYS(READ, a, (int)buf, 8) == 8);
    CHECK(13, SYS(CLOSE, a) == 0 && SYS(CLOSE, b) == 0);

    int out = open_name(":tt", 4);
    CHECK(14, out != -1 && out != 0);
    CHECK(15, SYS(WRITE, out, (int)line, sizeof line - 1) == 0);
    return 0;
}
