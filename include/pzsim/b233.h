/* SIR10US's co-processor for the curve B-233, and ECDSA verification with it or without. docs/sir10us.md is the manual.
 *
 * A number is eight 32-bit words, lowest first. F2m is the field of x^233 + x^74 + 1, and p is the order of the curve's
 * generator. */
#ifndef PZSIM_B233_H
#define PZSIM_B233_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { PZ_B233_BITS = 233, PZ_B233_WORDS = 8, PZ_B233_OPERANDS = 32 };
/* An inversion works in the operands from this one on, and leaves them 0. */
enum { PZ_B233_FIRST_TEMPORARY = 28 };

#define PZ_B233_ORDER                                                                                                  \
    { 0x03cfe0d7, 0x22031d26, 0xe72f8a69, 0x0013e974, 0, 0, 0, 0x100 }

typedef enum pz_b233_operation {
    PZ_F2M_ADD = 1,
    PZ_F2M_SQUARE,
    PZ_F2M_MULTIPLY,
    PZ_F2M_INVERT,
    PZ_FP_ADD,
    PZ_FP_SUBTRACT,
    PZ_FP_MULTIPLY,
    PZ_FP_INVERT,
    PZ_B233_MOVE,
    PZ_B233_TEST_BIT /* bit number b of the operand a goes to PZ_B233_BIT */
} pz_b233_operation;

/* Operand d = operand a OPERATION operand b. */
#define PZ_B233_COMMAND(operation, d, a, b) ((uint32_t)(operation) << 24 | (d) << 16 | (a) << 8 | (b))

/* The bits of the status register. */
#define PZ_B233_BUSY 1U
#define PZ_B233_BIT 2U
#define PZ_B233_REFUSED 0x80000000U /* the last command came while it was busy, and was dropped */

typedef struct pz_b233_registers {
    uint32_t operands[PZ_B233_OPERANDS][PZ_B233_WORDS];
    uint32_t command;
    uint32_t status;
    uint32_t busy_cycles; /* of all the commands that it has accepted */
} pz_b233_registers;

/* The command line defines this from the setting device.b233.base. */
extern volatile pz_b233_registers pz_b233;

/* Returns once the command is accepted, and so once all before it have finished. */
static inline void pz_b233_start(uint32_t command) {
    do pz_b233.command = command;
    while (pz_b233.status & PZ_B233_REFUSED);
}

static inline void pz_b233_wait(void) {
    while (pz_b233.status & PZ_B233_BUSY) continue;
}

/* The same commands in portable C, all but the bit test. Operands must be reduced, except that those of PZ_FP_ADD need
 * only sum to less than 2p. */
void pz_b233_execute(uint32_t (*operands)[PZ_B233_WORDS], uint32_t command);

typedef struct pz_b233_signed {
    const uint32_t *qx, *qy; /* the public key */
    const uint32_t *r, *s;
    const uint8_t* digest;
    size_t digest_bytes;
} pz_b233_signed;

/* Whether the key is a point of the generator's group and the signature is valid. All inputs are public. */
bool pz_b233_verify_base(const pz_b233_signed* input);
/* This overwrites all of the co-processor's operands. */
bool pz_b233_verify_coprocessor(const pz_b233_signed* input);

#ifdef __cplusplus
}
#endif
#endif
