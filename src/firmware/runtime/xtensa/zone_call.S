#include "../stack_guard.inc"

.macro function name
    .section .text.\name, "ax"
    .globl \name
    .type \name, @function
    .balign 4
\name:
.endm

/* Gets ready to call a0 with a2 on another stack. */
.macro enter
    addi sp, sp, -16
    s32i a0, sp, 12
    s32i a12, sp, 8
    mov a12, sp
    mov a0, a2
    mov a2, a3
.endm

/* The function has restored the saved registers. The others are cleared before the stack leaves the scratchpad. */
.macro clear_all_but_a8_and_a9
    .irp register, a2, a3, a4, a5, a6, a7, a10, a11
    movi \register, 0
    .endr
    ssai 0
.endm

.macro leave
    mov sp, a12
    l32i a0, sp, 12
    l32i a12, sp, 8
    addi sp, sp, 16
.endm

    function pz_zone_call
    movi a8, pz_zone_begin
    movi a9, pz_zone_end
    enter
    /* A nested call stays where it is. */
    bltu sp, a8, 1f
    bgeu a9, sp, 2f
1:  movi sp, pz_zone_stack_top
2:  callx0 a0
    movi a8, .Lguard
    clear_all_but_a8_and_a9
    l32i a9, a8, 0
    leave
    bne a8, a9, 3f
    ret
3:  mov a2, a9
    movi a8, pz_zone_overflow
    jx a8
    .size pz_zone_call, . - pz_zone_call

    function pz_zone_call_on
    enter
    movi a8, -16
    and sp, a4, a8
    callx0 a0
    clear_all_but_a8_and_a9
    movi a8, 0
    movi a9, 0
    leave
    ret
    .size pz_zone_call_on, . - pz_zone_call_on
