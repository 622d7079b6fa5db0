#include "b233.h"

#ifdef __or1k__
/* As pz_b233_start, with the next try in the delay slot. The one after the last finds the co-processor busy. */
static void start(uint32_t command) {
    uint32_t status;
    __asm__ volatile("l.sw %1, %3\n1: l.lwz %0, %2\nl.sfltsi %0, 0\nl.bf 1b\nl.sw %1, %3"
                     : "=&r"(status), "=m"(pz_b233.command)
                     : "m"(pz_b233.status), "r"(command));
}
#else
#define start pz_b233_start
#endif

static void start_all(const field_unit* unit __attribute__((unused)), const uint32_t* commands) {
    while (*commands != 0) start(*commands++);
}

bool pz_b233_verify_coprocessor(const pz_b233_signed* input) {
    pz_b233_wait();
    return pz_b233_verify(&(field_unit){pz_b233.operands, start_all, pz_b233_wait}, input);
}
