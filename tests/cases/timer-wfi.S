// With interrupts off in mstatus, wfi must still end when the enabled timer expires, not
// trap, and not see the timer pending early. Setting mstatus.MIE must then take the
// interrupt before the next instruction.

#include "checks.h"
#define MTIMECMP 0x02004000
#define MTIME    0x0200bff8

// Sets mtimecmp to its largest value and waits until the timer stops being pending.
// Changes t3 and t4.
.macro  DISARM
        li      t3, MTIMECMP
        li      t4, -1
        sw      t4, 0(t3)
        sw      t4, 4(t3)
8:      csrr    t4, mip
        andi    t4, t4, 0x80
        bnez    t4, 8b
.endm

// Reads mtime into t5:t4. Changes t2 and t3.
.macro  NOW
        li      t3, MTIME
8:      lw      t5, 4(t3)
        lw      t4, 0(t3)
        lw      t2, 4(t3)
        bne     t2, t5, 8b
.endm

// After DISARM: sets mtimecmp, and s7:s6, to mtime + ticks. Changes t2 to t5.
.macro  ARM ticks
        NOW
        addi    s6, t4, \ticks
        sltu    t4, s6, t4
        add     s7, t5, t4
        li      t3, MTIMECMP
        sw      s7, 4(t3)
        sw      s6, 0(t3)
.endm

        START_OF_CHECKS
        csrci   mstatus, 8
        DISARM
        li      t0, 0x80
        csrw    mie, t0
        ARM     2000
1:      wfi                             // may also end for no reason
        csrr    t0, mip
        andi    t0, t0, 0x80
        beqz    t0, 1b
        NOW
        li      s11, 1
        bltu    t5, s7, fail
        bne     t5, s7, 1f
        bltu    t4, s6, fail

1:      la      t0, vectors
        csrw    mtvec, t0
        li      s2, 0
        csrsi   mstatus, 8
after:  mv      a0, s2
        IS(2, a0, 0x80000007)
        IS_AT(3, s3, after)
        li      t0, 0x1888              // in the handler: MPP = M, MPIE = 1, MIE = 0
        and     s4, s4, t0
        IS(4, s4, 0x1880)
        csrr    t0, mstatus             // after mret: MPIE = 1, MIE = 1
        andi    t0, t0, 0x88
        IS(5, t0, 0x88)

        NOW                             // only the high half keeps this deadline away
        addi    t5, t5, 2
        li      t3, MTIMECMP
        sw      t5, 4(t3)
        sw      zero, 0(t3)
        li      s2, 0
        li      t0, 3000
1:      addi    t0, t0, -1
        bnez    t0, 1b
        IS(6, s2, 0)
        j       pass

        .balign 256                     // works for direct and for vectored mtvec
vectors:
        .option push
        .option norvc
        .rept   12
        j       handler
        .endr
        .option pop
handler:
        csrr    s2, mcause
        bgez    s2, unexpected
        csrr    s3, mepc
        csrr    s4, mstatus
        DISARM
        mret

        END_OF_CHECKS
