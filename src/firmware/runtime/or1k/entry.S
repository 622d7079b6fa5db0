#include "macros.inc"

    .section .text.pz_entry, "ax"
    .globl _start
    .type _start, @function
    .balign 4
_start:
    load_address r10, __tls_base
    /* A loader that passes arguments has left them at the stack pointer. */
    l.sfne r1, r0
    l.bf pz_start
    l.or r3, r1, r1
    load_address r1, __stack
    l.j pz_start
    l.nop
    .size _start, . - _start
