#include "../stack_guard.inc"

    .cfi_sections .debug_frame

/* Starts a function that will call t1 with a0 on another stack. */
.macro enter name
    .section .text.\name, "ax"
    .globl \name
    .type \name, @function
\name:
    .cfi_startproc
    addi sp, sp, -16
    sw ra, 12(sp)
    sw s0, 8(sp)
    mv s0, sp
    .cfi_def_cfa s0, 16
    .cfi_offset ra, -4
    .cfi_offset s0, -8
    mv t1, a0
    mv a0, a1
.endm

/* The function has restored the saved registers. The others are cleared before the stack leaves the scratchpad. */
.macro clear_all_but_t0_and_t1
    .irp register, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    li \register, 0
    .endr
.endm

.macro leave
    mv sp, s0
    lw ra, 12(sp)
    lw s0, 8(sp)
    addi sp, sp, 16
    .cfi_def_cfa sp, 0
    .cfi_restore ra
    .cfi_restore s0
.endm

    enter pz_zone_call
    /* A nested call stays where it is. */
    lui t0, %hi(pz_zone_begin)
    addi t0, t0, %lo(pz_zone_begin)
    lui t2, %hi(pz_zone_end)
    addi t2, t2, %lo(pz_zone_end)
    bltu sp, t0, 1f
    bleu sp, t2, 2f
1:  andi sp, t2, -16
2:  jalr t1
    clear_all_but_t0_and_t1
    la t0, .Lguard
    lw t1, 0(t0)
    leave
    bne t0, t1, 3f
    ret
3:  mv a0, t1
    tail pz_zone_overflow
    .cfi_endproc
    .size pz_zone_call, . - pz_zone_call

    enter pz_zone_call_on
    andi sp, a2, -16
    jalr t1
    clear_all_but_t0_and_t1
    li t0, 0
    li t1, 0
    leave
    ret
    .cfi_endproc
    .size pz_zone_call_on, . - pz_zone_call_on
