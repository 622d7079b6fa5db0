// Division by zero and the overflow of the most negative number divided by -1 must give
// the results the M extension defines, with no trap and no harm to the simulator, on the
// first pass and after the code has become hot.

#include "checks.h"

        START_OF_CHECKS
        li      s0, 2000
round:  la      s1, rows
        la      s2, rows_end
row:    lw      a0, 0(s1)
        lw      a1, 4(s1)
        .set    column, 0
        .irp    op, div, rem, divu, remu
        li      s11, column + 1
        li      a2, 0x5a5a5a5a          // shows a result that was never written
        \op     a2, a0, a1
        lw      a3, 8 + 4 * column(s1)
        bne     a2, a3, fail
        .set    column, column + 1
        .endr
        addi    s1, s1, 24
        bltu    s1, s2, row
        addi    s0, s0, -1
        bnez    s0, round

        END_OF_CHECKS

        .data
        //      dividend    divisor     div         rem         divu        remu
rows:   .word   0x80000000, -1,         0x80000000, 0,          0,          0x80000000
        .word   0x80000001, -1,         0x7fffffff, 0,          0,          0x80000001
        .word   -1,         0x80000000, 0,          -1,         1,          0x7fffffff
        .word   0x80000000, 1,          0x80000000, 0,          0x80000000, 0
        .word   19,         0,          -1,         19,         -1,         19
        .word   -19,        0,          -1,         -19,        -1,         -19
        .word   0,          0,          -1,         0,          -1,         0
        .word   -7,         2,          -3,         -1,         0x7ffffffc, 1
        .word   7,          -2,         -3,         1,          0,          7
rows_end:
