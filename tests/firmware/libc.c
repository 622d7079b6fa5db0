/* Uses each part of the C library that needs the runtime. */
#include <assert.h>
#include <errno.h>
#include <pzsim/firmware.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __or1k__ /* which has no <math.h> */
#define sqrt(two) ((two) / 1.41421356)
#else
#include <math.h>
#endif

static int order;
static _Thread_local int counter = 5;

__attribute__((constructor(200))) static void second(void) {
    order = 10 * order + 2;
}

__attribute__((constructor(101))) static void first(void) {
    order = 10 * order + 1;
}

__attribute__((destructor)) static void last(void) {
    puts("destructor");
}

static void at_exit(void) {
    puts("at exit");
}

int main(int argc, char** argv) {
    assert(argc > 1);
    printf("order %d, counter %d\n", order, counter + argc);
    for (int n = 1; argv[n] != NULL; ++n) printf("[%s]\n", argv[n]);
    printf("%.3f %g %lld %llx\n", sqrt(argc - 1), 1e100 / argc, -1234567890123LL * argc, ~0ULL / (unsigned)argc);

    for (char line[16]; fgets(line, sizeof line, stdin) != NULL;) fprintf(stderr, "read %s", line);
    assert(feof(stdin));

    enum { MIB = 1 << 20 };
    char* volatile block = malloc(MIB);
    assert(block != NULL);
    memset(block + MIB - 100, 1, 100);
    free(block);
    block = malloc(1000 * MIB);
    assert(block == NULL && errno == ENOMEM);

    /* The test's machine runs at 1 MHz. */
    const uint64_t before = pz_cycles();
    const uint64_t microseconds = (uint64_t)clock() * (1000000 / CLOCKS_PER_SEC);
    assert(before <= microseconds + 1000000 / CLOCKS_PER_SEC && microseconds <= pz_cycles());
    assert(time(NULL) == (time_t)(before / 1000000));

    atexit(at_exit);
    return 42;
}
