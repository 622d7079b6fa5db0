#include "../frame.inc"

#define SAVED 1, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    .equ .Lframe, 144

    .section .text.pz_trap_entry, "ax"
    .globl pz_trap_entry
    .type pz_trap_entry, @function
    .balign 4
pz_trap_entry:
    /* sp moves last. If the stack can't be written, this traps again in the same place, and never walks out of the
     * scratchpad with the registers. */
    sw zero, .Lshift - .Lframe(sp)
    .irp n, SAVED
    sw x\n, .Lregisters + 4 * \n - .Lframe(sp)
    .endr
    addi sp, sp, -.Lframe
    .irp n, SAVED
    li x\n, 0
    .endr
    csrr t0, mepc
    csrr t1, mstatus
    sw t0, .Lpc(sp)
    sw t1, .Lstatus(sp)

    /* mscratch is not 0 while the handler runs, so that a fault in the handler stays on its stack. */
    mv a0, sp
    csrrwi s0, mscratch, 1
    bnez s0, 1f
    la sp, .Lhandler_stack
1:  call pz_trap_dispatch
    csrw mscratch, s0

    mv sp, a0
    lw t0, .Lpc(sp)
    lw t1, .Lstatus(sp)
    csrw mepc, t0
    csrw mstatus, t1
    .irp n, SAVED
    lw x\n, .Lregisters + 4 * \n(sp)
    .endr
    addi sp, sp, .Lframe
    mret
    .size pz_trap_entry, . - pz_trap_entry
