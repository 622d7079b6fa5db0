// Whatever is written to x0 must be lost, even for the very next instruction, and the
// compressed HINT encodings must run without a trap and change no register, on the first
// pass and after the code has become hot.

#include "checks.h"
#define LOST(n, ...) li s11, n; __VA_ARGS__; add a2, x0, a0; bne a2, a0, fail

        START_OF_CHECKS
        li      s0, 2000
        li      a0, 0x12345678
        li      a1, 7
        la      a3, exit_block
        csrw    mscratch, a0
round:  .option push
        .option norvc
        LOST(1, addi x0, a0, 1)
        LOST(2, lui x0, 0x54321)
        LOST(3, mul x0, a0, a1)
        LOST(4, remu x0, a0, x0)
        LOST(5, lw x0, 0(a3))
        LOST(6, csrr x0, mscratch)
        LOST(7, jal x0, . + 4)
        .option pop
        LOST(8, .half 0x0015)           // c.nop 5
        LOST(9, .half 0x4035)           // c.li x0, 13
        LOST(10, .half 0x6025)          // c.lui x0, 9
        LOST(11, .half 0x802a)          // c.mv x0, a0
        LOST(12, .half 0x902e)          // c.add x0, a1
        LOST(13, .half 0x000e)          // c.slli x0, 3
        LOST(14, .half 0x0501)          // c.addi a0, 0
        LOST(15, .half 0x0502)          // c.slli a0, 0
        LOST(16, .half 0x8101)          // c.srli a0, 0
        LOST(17, .half 0x8501)          // c.srai a0, 0
        IS(18, a0, 0x12345678)
        IS(19, a1, 7)
        addi    s0, s0, -1
        bnez    s0, round

        END_OF_CHECKS
