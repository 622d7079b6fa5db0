// Code that is copied to RAM must run there, and so must the next overlay at the same place once the first is hot.
#include "checks.h"

        START_OF_CHECKS
        li      s0, 0x20000000
        li      s1, 6
round:  la      a0, add_one
        jal     run_overlay
        IS(1, a0, 500)
        la      a0, add_three
        jal     run_overlay
        IS(2, a0, 1500)
        addi    s1, s1, -1
        bnez    s1, round
        j       pass

run_overlay:
        mv      a1, s0
        addi    a2, s0, 16
1:      lbu     t0, 0(a0)
        sb      t0, 0(a1)
        addi    a0, a0, 1
        addi    a1, a1, 1
        bne     a1, a2, 1b
        fence.i
        li      a0, 0
        li      a1, 500
        jr      s0

.macro  OVERLAY step
1:      addi    a0, a0, \step
        addi    a1, a1, -1
        bnez    a1, 1b
        ret
.endm
add_one:
        OVERLAY 1
add_three:
        OVERLAY 3
        END_OF_CHECKS
