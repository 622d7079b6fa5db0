.macro function name
    .section .text.\name, "ax"
    .globl \name
    .type \name, @function
    .balign 4
\name:
.endm

.macro load_address register, symbol
    l.movhi \register, hi(\symbol)
    l.ori \register, \register, lo(\symbol)
.endm

/* Those that a function need not keep, apart from the link register. */
#define SCRATCH_REGISTERS 3, 4, 5, 6, 7, 8, 11, 12, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31
