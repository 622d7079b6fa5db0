// PMP must hold user mode to its entries, lowest number first, and machine mode to the locked ones. The same hot code
// must obey whichever rights hold when it runs.
#include "checks.h"
#define NAPOT 0x18
#define NA4   0x10
#define TOR   0x08
#define LOCK  0x80
#define SET_ADDRESS(csr, label, low_bits) la t0, label; srli t0, t0, 2; ori t0, t0, low_bits; csrw csr, t0

        START_OF_CHECKS
        la      s0, page
        la      s10, 2f
        TO_USER                         // no entry yet, so not even a fetch
1:      j       fail
2:      TRAPPED(1, 1)
        SET_ADDRESS(pmpaddr0, page + 8, 0)
        SET_ADDRESS(pmpaddr1, page, 0x1f)       // 256 bytes
        SET_ADDRESS(pmpaddr2, _start, 0)
        SET_ADDRESS(pmpaddr3, guarded, 0)
        li      s6, (TOR | 4) << 24 | (NAPOT | 3) << 8 | NA4 | 1
        csrw    pmpcfg0, s6

        TO_USER
        sw      s0, 4(s0)
        sw      s0, 252(s0)
        lw      a0, 8(s0)
        TRY(sw a0, 8(s0))               // entry 0 overrules entry 1
        TRAPPED(3, 7)
        IS_AT(5, s4, page + 8)
        TO_USER
        TRY(lw a0, 256(s0))
        TRAPPED(6, 5)
        TO_USER
        TRY(lw a0, 254(s0))             // half outside
        TRAPPED(8, 5)

        li      t0, 0x1800              // MPRV: loads and stores as user mode, fetches as machine mode
        csrc    mstatus, t0
        li      t0, 1 << 17
        csrs    mstatus, t0
        TRY(lw a0, 256(s0))
        TRAPPED(10, 5)
        li      t0, 1 << 17
        csrc    mstatus, t0

        li      s1, 200
round:  csrw    pmpcfg0, s6             // `fill` gets hot in machine mode and for a task that may write...
        jal     fill
        jal     runs_on
        TO_USER
        jal     fill
        TRY(ecall)
        TRAPPED(12, 8)
        xori    t0, s6, 2 << 8          // ...and must still trap for a task that may not
        csrw    pmpcfg0, t0
        TO_USER
        TRY(jal fill)
        IS(14, s2, 7)
        IS_AT(15, s4, page + 200)
        TO_USER
        TRY(jal runs_on)
        IS(16, s2, 1)
        IS_AT(17, s3, guarded)
        addi    s1, s1, -1
        bnez    s1, round

        ori     t0, s6, LOCK
        csrw    pmpcfg0, t0
        lw      a0, 8(s0)
        TRY(sw a0, 8(s0))
        TRAPPED(18, 7)
        csrr    a1, pmpaddr0
        csrw    pmpaddr0, zero
        csrw    pmpcfg0, zero
        csrr    a0, pmpcfg0
        IS(20, a0, LOCK | NA4 | 1)
        csrr    a0, pmpaddr0
        li      s11, 21
        bne     a0, a1, fail
        j       pass

fill:   li      a0, 50
1:      lw      a1, 200(s0)
        sw      a0, 200(s0)
        addi    a0, a0, -1
        bnez    a0, 1b
        ret

        .balign 4
runs_on:
        addi    a0, a0, 1
        addi    a0, a0, 1
guarded:
        addi    a0, a0, 1
        ret
        END_OF_CHECKS

        .data
        .balign 256
page:   .skip   512
