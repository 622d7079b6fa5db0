// sc.w succeeds only straight after its own lr.w, an atomic update faults as a store, and czero picks by its condition.
// set: core.isa=rv32imac_zicond
// flags: -march=rv32imac
#include "checks.h"

        START_OF_CHECKS
        la      s0, words
        addi    s1, s0, 4
        li      s6, 200
round:  li      a1, 5
        sw      zero, 0(s0)
        lr.w    a0, (s0)
        sc.w    a0, a1, (s0)
        IS(1, a0, 0)
        sc.w    a0, s0, (s0)            // the reservation is used up
        IS(2, a0, 1)
        lr.w    a0, (s1)
        sc.w    a0, s0, (s0)            // it is for another word
        IS(3, a0, 1)
        lw      a0, 0(s0)
        IS(4, a0, 5)

        .insn r 0x33, 5, 7, a0, a1, zero        // czero.eqz
        IS(5, a0, 0)
        .insn r 0x33, 5, 7, a0, a1, s6
        IS(6, a0, 5)
        .insn r 0x33, 7, 7, a0, a1, zero        // czero.nez
        IS(7, a0, 5)
        .insn r 0x33, 7, 7, a0, a1, s6
        IS(8, a0, 0)
        addi    s6, s6, -1
        bnez    s6, round

        lr.w    a0, (s0)
        TRY(ecall)                      // a trap may have switched tasks
        sc.w    a0, a1, (s0)
        IS(9, a0, 1)
        addi    a2, s0, 2
        TRY(amoadd.w a0, a1, (a2))
        TRAPPED(10, 6)
        TRY(lr.w a0, (a2))
        TRAPPED(12, 4)
        TRY(amoswap.w a0, a1, (zero))
        TRAPPED(14, 7)
        TRY(lr.w a0, (zero))
        TRAPPED(16, 5)
        END_OF_CHECKS

        .data
        .balign 4
words:  .word   0, 0
