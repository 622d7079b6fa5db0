// On the virt board, the UART must print nothing while its divisor is set, give its input by polling and through the
// PLIC to a vectored handler, and the finisher must give the exit status.
// machine: virt
// stdin: polled, then interrupts
// expect-stdout: polled, then interrupts
// expect-status: 77
#include "checks.h"
#define PLIC 0x0c000000

        START_OF_CHECKS
        li      s0, 0x10000000
        li      s1, PLIC + 0x200000
        li      t0, 0x80
        sb      t0, 3(s0)
        li      t0, 'x'
        sb      t0, 0(s0)
        lbu     a0, 0(s0)
        IS(1, a0, 'x')
        sb      zero, 3(s0)

1:      lbu     a0, 5(s0)
        IS(2, a0, 0x61)
        lbu     a0, 0(s0)
        sb      a0, 0(s0)
        li      t0, ','
        bne     a0, t0, 1b

        li      t0, 1
        sb      t0, 1(s0)               // interrupt on input
        li      t1, PLIC
        sw      t0, 40(t1)              // priority 1
        sw      t0, 0(s1)               // is not above threshold 1
        li      t0, 1 << 10
        li      t1, PLIC + 0x2000
        sw      t0, 0(t1)
        li      t1, PLIC + 0x1000
        lw      a0, 0(t1)
        IS(3, a0, 1 << 10)
        csrr    a0, mip
        IS(4, a0, 0)
        sw      zero, 0(s1)
        csrr    a0, mip
        IS(5, a0, 1 << 11)

        la      t0, vectors + 1
        csrw    mtvec, t0
        csrw    mie, a0
        csrsi   mstatus, 8
1:      wfi
        j       1b

        .balign 64
vectors:
        .option push
        .option norvc
        .rept   11
        j       unexpected
        .endr
        .option pop
        csrr    a0, mcause
        IS(6, a0, 0x8000000b)
        lw      a1, 4(s1)
        IS(7, a1, 10)
        lw      a0, 4(s1)               // claimed already
        IS(8, a0, 0)
        lbu     a0, 2(s0)
        IS(9, a0, 4)
        lbu     a0, 0(s0)
        sb      a0, 0(s0)
        sw      a1, 4(s1)
        li      t0, '\n'
        beq     a0, t0, 1f
        mret

1:      li      t0, 2                   // an empty transmitter interrupts until that has been read
        sb      t0, 1(s0)
        lbu     a0, 2(s0)
        IS(10, a0, 2)
        lbu     a0, 2(s0)
        IS(11, a0, 1)
        li      t0, 77 << 16 | 0x3333
        li      t1, 0x100000
        sw      t0, 0(t1)
        END_OF_CHECKS
