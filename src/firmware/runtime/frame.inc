    /* Where pz_frame has its members. */
    .equ .Lpc, 0
    .equ .Lstatus, 4
    .equ .Lshift, 8
    .equ .Lregisters, 12

    .section .bss.pz_trap_stack, "aw", @nobits
    .balign 16
    .space 4096
.Lhandler_stack:
