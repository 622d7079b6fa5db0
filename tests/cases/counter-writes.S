// mcycle and minstret must accept writes to either half, minstret must count exactly one
// per instruction from the value written, and mcountinhibit, if present, must stop it.

#include "checks.h"

        START_OF_CHECKS

        // mcountinhibit is optional and may start with any value. s9 gets the bits
        // that can be set, and all counters are left running.
        li      s9, 0
        la      t0, probed
        csrw    mtvec, t0
        csrwi   0x320, 5
        csrrwi  s9, 0x320, 0
        j       probed
        .balign 256
probed: la      t0, unexpected
        csrw    mtvec, t0

        li      a0, 0x00c0ffee
        li      a1, 0x10000000
        csrw    mcycle, a1
        csrw    mcycleh, a0
        csrr    a2, mcycle
        csrr    a3, mcycleh
        srli    a2, a2, 28
        IS(1, a2, 1)
        IS(2, a3, 0x00c0ffee)

        li      a0, 0x00abcdef
        csrw    minstret, zero
        csrw    minstreth, a0
        csrr    a3, minstreth
        IS(3, a3, 0x00abcdef)

        li      t0, 25
        csrr    a0, minstret            // 1 + 25 * 3 instructions up to the next read
1:      mul     t1, t0, t0
        addi    t0, t0, -1
        bnez    t0, 1b
        csrr    a1, minstret
        sub     a1, a1, a0
        IS(4, a1, 76)

        li      a0, 5000                // the write takes the place of the increment
        csrw    minstret, a0
        csrr    a1, minstret
        csrr    a2, minstret
        IS(5, a1, 5000)
        IS(6, a2, 5001)

        andi    t0, s9, 4
        beqz    t0, pass
        csrwi   0x320, 4
        csrr    a0, minstret
        nop
        csrr    a1, minstret
        li      s11, 7
        bne     a0, a1, fail
        sltiu   a1, a0, 1000            // and it keeps its value
        IS(8, a1, 0)

        END_OF_CHECKS
