// A trap must report the right mcause and mepc, leave the destination register alone, and
// put in mtval either zero or the value the specification names. A misaligned access may
// work or trap, but may not be skipped or give wrong bytes.

#include "checks.h"

        START_OF_CHECKS

        addi    a0, a0, 1               // the traps come in the middle of straight code
        TRY(.half 0x0000)
        TRAPPED(1, 2)
        IS(3, s4, 0)

        li      a0, 55
        TRY(csrrw a0, mhartid, a0)      // a write to a read-only CSR
        TRAPPED(4, 2)
        IS(6, a0, 55)
        beqz    s4, 3f
        IS(7, s4, 0xf1451573)
3:
        TRY(ecall)
        TRAPPED(8, 11)
        IS(10, s4, 0)

        TRY(.word 0x00100073)           // ebreak without the semihosting markers
        TRAPPED(11, 3)
        beqz    s4, 3f
        IS_AT(13, s4, 1b)
3:
        la      s10, 2f                 // c.ebreak is never a semihosting call
        li      s2, -1
        li      a0, 0x13
        li      a1, 0
        .word   0x01f01013
1:      c.ebreak
        .word   0x40705013
2:      TRAPPED(14, 3)

        la      s0, bytes
        li      a0, 55
        TRY(lw a0, 3(s0))
        bgez    s2, 3f
        IS(16, a0, 0x87766554)
        j       4f
3:      ori     s2, s2, 1               // misaligned (4) or access fault (5)
        TRAPPED(17, 5)
        IS(19, a0, 55)
        beqz    s4, 4f
        li      s11, 20                 // an address within the access
        sub     t0, s4, s0
        addi    t0, t0, -3
        sltiu   t0, t0, 4
        beqz    t0, fail
4:
        li      a0, 0xbeef
        TRY(sh a0, 3(s0))
        bgez    s2, 3f
        lw      a0, 0(s0)
        IS(21, a0, 0xef433221)
        lw      a0, 4(s0)
        IS(22, a0, 0x988776be)
        j       pass
3:      ori     s2, s2, 1               // misaligned (6) or access fault (7)
        TRAPPED(23, 7)
        j       pass

        END_OF_CHECKS

        .data
        .balign 8
bytes:  .byte   0x21, 0x32, 0x43, 0x54, 0x65, 0x76, 0x87, 0x98
