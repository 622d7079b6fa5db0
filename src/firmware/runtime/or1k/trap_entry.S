#include "../frame.inc"
#include "macros.inc"

#define SAVED 2, 9, 14, 16, 18, 20, 22, 24, 26, 28, 30, SCRATCH_REGISTERS
    .equ .Lframe, 144
    .equ .Lepcr, 32
    .equ .Lesr, 64

    /* Each vector makes room for a frame, and passes its own offset on. */
    .section .text.pz_trap_entry, "ax"
    .globl pz_trap_vectors
    .balign 8192
pz_trap_vectors:
    .irp vector, 0x200, 0x500, 0x600, 0x700, 0x800, 0xc00, 0xe00
    .org \vector
    l.addi r1, r1, -.Lframe
    l.sw .Lregisters + 4 * 3(r1), r3
    l.j pz_trap_entry
    l.ori r3, r0, \vector
    .endr

    .type pz_trap_entry, @function
pz_trap_entry:
    .irp n, SAVED
    .if \n != 3
    l.sw .Lregisters + 4 * \n(r1), r\n
    l.movhi r\n, 0
    .endif
    .endr
    l.mfspr r4, r0, .Lepcr
    l.mfspr r5, r0, .Lesr
    l.sw .Lpc(r1), r4
    l.sw .Lstatus(r1), r5
    l.movhi r4, ha(pz_trap_vector)
    l.sw lo(pz_trap_vector)(r4), r3

    l.or r3, r1, r1
    load_address r1, .Lhandler_stack
    l.jal pz_trap_dispatch
    l.nop

    l.or r1, r11, r11
    l.lwz r4, .Lpc(r1)
    l.lwz r5, .Lstatus(r1)
    l.mtspr r0, r4, .Lepcr
    l.mtspr r0, r5, .Lesr
    .irp n, SAVED
    l.lwz r\n, .Lregisters + 4 * \n(r1)
    .endr
    l.addi r1, r1, .Lframe
    l.rfe
    .size pz_trap_entry, . - pz_trap_entry
