    .section .text.pz_entry, "ax"
    .globl _start
    .type _start, @function
_start:
    .option push
    .option norelax
    la gp, __global_pointer$
    .option pop
    la tp, __tls_base
    /* A loader that passes arguments has left them at the stack pointer. */
    mv a0, sp
    bnez sp, 1f
    la sp, __stack
1:  tail pz_start
    .size _start, . - _start
