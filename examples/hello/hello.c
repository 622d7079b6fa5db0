/* pzsim cc hello.c -o hello.elf && pzsim run hello.elf --measure collatz_steps -- 27 */
#include <pzsim/firmware.h>
#include <stdio.h>
#include <stdlib.h>

/* noipa keeps it a function of its own, which --measure needs. */
__attribute__((noipa)) unsigned collatz_steps(uint64_t number) {
    unsigned steps = 0;
    for (; number > 1; ++steps) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
    return steps;
}

int main(int argc, char** argv) {
    const uint64_t number = argc > 1 ? strtoull(argv[1], NULL, 0) : 27;

    const uint64_t start = pz_cycles();
    const unsigned steps = collatz_steps(number);
    const uint64_t cycles = pz_cycles() - start;

    printf("Hello from the guest: %llu reaches 1 in %u steps, which took %llu cycles.\n", number, steps, cycles);
    return 0;
}
