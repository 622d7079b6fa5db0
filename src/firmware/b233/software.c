/* The co-processor's commands, carried out by the core. */
#include "b233.h"

void pz_b233_execute(element* operands, uint32_t command) {
    uint32_t* d = operands[command >> 16 & 255];
    const uint32_t *a = operands[command >> 8 & 255], *b = operands[command & 255];
    switch (command >> 24) {
    case PZ_F2M_ADD: pz_f2m_add(d, a, b); break;
    case PZ_F2M_SQUARE: pz_f2m_square(d, a); break;
    case PZ_F2M_MULTIPLY: pz_f2m_multiply(d, a, b); break;
    case PZ_F2M_INVERT: pz_f2m_invert(d, a); break;
    case PZ_FP_ADD: pz_b233_fp_add(d, a, b); break;
    case PZ_FP_SUBTRACT: pz_b233_fp_subtract(d, a, b); break;
    case PZ_FP_MULTIPLY: pz_b233_fp_multiply(d, a, b); break;
    case PZ_FP_INVERT: pz_b233_fp_invert(d, a); break;
    case PZ_B233_MOVE: copy(d, a); break;
    default: break;
    }
}

static void execute_all(const field_unit* unit, const uint32_t* commands) {
    while (*commands != 0) pz_b233_execute((element*)unit->operands, *commands++);
}

static void wait_for_nothing(void) {}

bool pz_b233_verify_base(const pz_b233_signed* input) {
    element operands[PZ_B233_FIRST_TEMPORARY];
    return pz_b233_verify(&(field_unit){operands, execute_all, wait_for_nothing}, input);
}
