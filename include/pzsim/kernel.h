/* The contract between `pzsim kernel` and a kernel's firmware; docs/kernels.md has an example.
 * Include it in one file of the firmware: it supplies main. */
#ifndef PZSIM_KERNEL_H
#define PZSIM_KERNEL_H

#include <pzsim/firmware.h>

/* pzsim points each operand at its bytes before the firmware starts. They are aligned to 16, and outputs start as
 * zeros. A number is 32-bit words, lowest first, in whole 128-bit limbs. */
typedef struct pz_operand {
    void* data;
    size_t size; /* in bytes */
} pz_operand;

/* These define the operands pz_in_NAME and pz_out_NAME. */
#define PZ_INPUT(name) PZ_KEPT_ pz_operand pz_in_##name
#define PZ_OUTPUT(name) PZ_KEPT_ pz_operand pz_out_##name

/* Starts the definition of a kernel. A user's own variant is named pz_kernel. */
#define PZ_KERNEL(name) PZ_KEPT_CODE_ __attribute__((noipa)) void name(void* unused __attribute__((unused)))

/* The rest is pzsim's side. Nothing refers to a kernel or an unused operand, so each shares its section with something
 * that the linker does keep. */
#ifndef PZ_KERNELS_APART_
#define PZ_KEPT_ __attribute__((section(".bss.pz_kernel")))
#define PZ_KEPT_CODE_ __attribute__((section(".text.pz_kernel")))
#else /* to link one kernel alone, for its size */
#define PZ_KEPT_
#define PZ_KEPT_CODE_
#endif

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
PZ_KEPT_ char pz_kernel_is_big_endian;
#endif

PZ_KEPT_ struct {
    void (*kernel)(void*);
    char* zone_stack; /* below the operands in the scratchpad; NULL to run without the zone */
    pz_operand secrets[4];
} pz_kernel_job;

/* For the operands that are not in the scratchpad. */
PZ_KEPT_ __attribute__((aligned(16))) char pz_kernel_memory[66 * 1024];

PZ_KEPT_CODE_ int main(void) {
    for (size_t i = 0; i < sizeof pz_kernel_job.secrets / sizeof(pz_operand); i++)
        pz_secret(pz_kernel_job.secrets[i].data, pz_kernel_job.secrets[i].size);
    if (pz_kernel_job.zone_stack == NULL) {
        pz_kernel_job.kernel(NULL);
    } else {
        /* This moves the stack pointer there, and pz_zone_call stays on a stack that is in the scratchpad. */
        void* stack = __builtin_alloca((uintptr_t)__builtin_alloca(0) - (uintptr_t)pz_kernel_job.zone_stack);
        pz_zone_call(pz_kernel_job.kernel, stack);
    }
    return 0;
}

#endif
