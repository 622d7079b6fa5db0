// A program linked with picolibc's stock script must run unchanged: its initialised
// data is stored after the code (p_paddr) and copied to p_vaddr by the start-up code.
// The value main returns must become the exit status.
// expect-status: 42
// expect-stdout: data 1234abcd tls 77 constructor 5 heap 4950
#include <stdio.h>
#include <stdlib.h>

static volatile unsigned initialised = 0x1234abcd;
static volatile unsigned char cleared[3000];
static __thread volatile int per_thread = 77;
static __thread volatile int per_thread_cleared;
static volatile int constructed;

__attribute__((constructor)) static void construct(void) {
    constructed += 5;
}

int main(int argc, char** argv) {
    if (initialised != 0x1234abcd) return 1;
    for (unsigned i = 0; i < sizeof cleared; i++)
        if (cleared[i]) return 2;
    if (per_thread != 77 || per_thread_cleared) return 3;
    if (constructed != 5) return 4;
    if (argc > 0 && !argv[0]) return 5;

    volatile int* heap = malloc(100 * sizeof *heap);
    if (!heap) return 6;
    int sum = 0;
    for (int i = 0; i < 100; i++) heap[i] = i;
    for (int i = 0; i < 100; i++) sum += heap[i];

    printf("data %x tls %d constructor %d heap %d\n", initialised, per_thread, constructed, sum);
    return 42;
}
