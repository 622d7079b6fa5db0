// A register jump must read its base before it writes the link, even when both are the
// same register, and must clear bit 0 of the sum (and only bit 0). The compressed forms
// link to the address 2 bytes on.

#include "checks.h"

        START_OF_CHECKS
        li      s0, 2000
round:  li      s11, 1
        la      t0, 2f + 20
        jalr    t0, -20(t0)
1:      j       fail
2:      IS_AT(2, t0, 1b)

        li      s11, 3
        la      ra, 2f
        c.jalr  ra
1:      j       fail
2:      IS_AT(4, ra, 1b)

        li      s11, 5                  // odd base
        la      a0, 2f + 1
        c.jalr  a0
1:      j       fail
2:      IS_AT(6, ra, 1b)
        IS_AT(7, a0, 2b + 1)

        li      s11, 8                  // odd base and odd offset: add first, then clear
        la      a1, 2f - 1
        jalr    a1, 1(a1)
1:      c.j     3f
3:      c.j     fail
2:      IS_AT(9, a1, 1b)

        li      s11, 10                 // a target in the middle of a word
        la      a2, 2f
        jalr    a2, 1(a2)
        .balign 4
        c.j     fail
2:      addi    s0, s0, -1
        bnez    s0, round

        END_OF_CHECKS
