#include "b233.h"

static void start_all(const field_unit* unit __attribute__((unused)), const uint32_t* commands) {
    while (*commands != 0) pz_b233_start(*commands++);
}

bool pz_b233_verify_coprocessor(const pz_b233_signed* input) {
    pz_b233_wait();
    return pz_b233_verify(&(field_unit){pz_b233.operands, start_all, pz_b233_wait}, input);
}
