// mret must enter user mode, where machine CSRs, mret and counters that are not enabled are illegal, ecall has its own
// cause, and interrupts are taken whatever mstatus.MIE says.
#include "checks.h"

        START_OF_CHECKS
        li      t0, -1
        csrw    pmpaddr0, t0
        csrwi   pmpcfg0, 0x1f           // all memory, for every use
        csrr    a0, misa
        srli    a0, a0, 20
        IS(1, a0, 0x401)

        li      s0, 300                 // so that the JIT has this too
round:  TO_USER
        TRY(ecall)
        TRAPPED(2, 8)
        srli    a0, s5, 11
        IS(4, a0, 0)                    // MPP
        TO_USER
        TRY(csrr a0, mscratch)
        TRAPPED(5, 2)
        IS(7, s4, 0x34002573)
        csrr    a0, mscratch
        addi    s0, s0, -1
        bnez    s0, round

        TO_USER
        TRY(mret)
        TRAPPED(8, 2)
        csrwi   mcounteren, 4
        TO_USER
        rdinstret a0
        rdinstreth a0
        TRY(rdcycle a0)
        TRAPPED(10, 2)

        li      t0, 1 << 21             // TW
        csrs    mstatus, t0
        TO_USER
        TRY(wfi)
        TRAPPED(12, 2)

        li      t0, 1 << 11             // there is no supervisor mode for MPP to name
        csrw    mstatus, t0
        csrr    a0, mstatus
        li      s11, 14
        beq     a0, t0, fail

        csrw    mstatus, zero
        csrwi   mie, 8
        li      a1, 0x02000000
        li      a0, 1
        TO_USER
        la      s10, 2f
        sw      a0, 0(a1)               // msip
1:      j       fail
2:      TRAPPED(15, 0x80000003)
        END_OF_CHECKS
