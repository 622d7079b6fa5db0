#include "../frame.inc"

#define SAVED 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    .equ .Lframe, 80

    /* The kernel and user vectors. The double exception has no handler, so a stack that can't be written ends the run. */
    .section .text.pz_trap_entry, "ax"
    .literal_position
    .globl pz_trap_vectors
    .balign 1024
    .begin no-transform
pz_trap_vectors:
    .space 0x30
    j pz_trap_entry
    .space 0x20 - 3
    j pz_trap_entry
    .space 0x30 - 3
    .end no-transform

    .type pz_trap_entry, @function
pz_trap_entry:
    addi sp, sp, -.Lframe
    .irp n, SAVED
    s32i a\n, sp, .Lregisters + 4 * \n
    .endr
    rsr.sar a2
    s32i a2, sp, .Lshift
    ssai 0
    .irp n, SAVED
    movi a\n, 0
    .endr
    rsr.epc1 a2
    rsr.ps a3
    s32i a2, sp, .Lpc
    s32i a3, sp, .Lstatus

    mov a2, sp
    movi sp, .Lhandler_stack
    movi a0, pz_trap_dispatch
    callx0 a0

    mov sp, a2
    l32i a2, sp, .Lpc
    l32i a3, sp, .Lstatus
    l32i a4, sp, .Lshift
    wsr.epc1 a2
    wsr.ps a3
    wsr.sar a4
    rsync
    .irp n, SAVED
    l32i a\n, sp, .Lregisters + 4 * \n
    .endr
    addi sp, sp, .Lframe
    rfe
    .size pz_trap_entry, . - pz_trap_entry
