    .section .text.pz_entry, "ax"
    .globl _start
    .type _start, @function
    .balign 4
_start:
    /* Out of the exception mode that reset leaves. No interrupt is enabled yet. */
    movi a0, 0
    wsr.ps a0
    rsync
    /* A loader that passes arguments has left them at the stack pointer. */
    mov a2, sp
    bnez sp, 1f
    movi sp, __stack
1:  movi a3, pz_start
    jx a3
    .size _start, . - _start
