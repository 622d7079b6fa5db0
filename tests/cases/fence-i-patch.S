// After a store to code and a fence.i, the new instruction must run: in a function that
// is already hot, and directly behind the fence.i in the code that did the store.

#include "checks.h"

        START_OF_CHECKS
        li      s0, 1                   // value that answer() returns at present
version:
        li      s1, 1000
        li      s11, 1
1:      jal     answer
        bne     a0, s0, fail
        addi    s1, s1, -1
        bnez    s1, 1b
        addi    s0, s0, 1
        slli    t0, s0, 20
        ori     t0, t0, 0x513           // addi a0, x0, s0's value
        sw      t0, answer, t1
        fence.i
        li      t0, 6
        bltu    s0, t0, version

        li      s0, 200
        li      s11, 2
        la      s1, 2f
1:      slli    t0, s0, 20
        ori     t0, t0, 0x593           // addi a1, x0, s0's value
        .balign 4
        .option push
        .option norvc
        sw      t0, 0(s1)
        fence.i
2:      addi    a1, x0, -1
        .option pop
        bne     a1, s0, fail
        addi    s0, s0, -1
        bnez    s0, 1b
        j       pass

        .balign 4
answer: .word   0x00100513              // addi a0, x0, 1
        ret

        END_OF_CHECKS
