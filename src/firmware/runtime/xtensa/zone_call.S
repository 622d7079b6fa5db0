#include "../stack_guard.inc"

    .section .text.pz_zone_call, "ax"
    .globl pz_zone_call
    .type pz_zone_call, @function
    .balign 4
pz_zone_call:
    movi a8, pz_zone_begin
    movi a9, pz_zone_end
    addi sp, sp, -16
    s32i a0, sp, 12
    s32i a12, sp, 8
    mov a12, sp
    mov a0, a2
    mov a2, a3

    /* A nested call stays where it is. */
    bltu sp, a8, 1f
    bgeu a9, sp, 2f
1:  movi sp, pz_zone_stack_top
2:  callx0 a0

    /* The function has restored the saved registers. The others are cleared before the stack leaves the scratchpad. */
    movi a8, .Lguard
    .irp register, a2, a3, a4, a5, a6, a7, a10, a11
    movi \register, 0
    .endr
    ssai 0
    l32i a9, a8, 0
    mov sp, a12
    l32i a0, sp, 12
    l32i a12, sp, 8
    addi sp, sp, 16
    bne a8, a9, 3f
    ret
3:  movi a8, pz_zone_overflow
    jx a8
    .size pz_zone_call, . - pz_zone_call
