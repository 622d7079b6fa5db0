// What self-checking assembly programs share. The exit status is the number of the check that failed, which s11 holds,
// or 99 after a trap that was not expected.
// clang-format off
#define IS(n, reg, value)    li s11, n; li t6, value; bne reg, t6, fail
#define IS_AT(n, reg, label) li s11, n; la t6, label; bne reg, t6, fail
// Runs one instruction, which gets label 1. Afterwards s2 is mcause (-1: no trap), s3 is mepc, s4 is mtval and s5 is
// the handler's mstatus. A trap ends in machine mode.
#define TRY(...) la s10, 2f; li s2, -1; 1: __VA_ARGS__; 2: la s10, unexpected
#define TRAPPED(n, cause) IS(n, s2, cause); IS_AT(n + 1, s3, 1b)

.macro  SEMIHOST operation
        li      a0, \operation
        .balign 16
        .option push
        .option norvc
        slli    x0, x0, 0x1f
        ebreak
        srai    x0, x0, 7
        .option pop
.endm

// Goes on in user mode. Changes t0.
.macro  TO_USER
        li      t0, 0x1800
        csrc    mstatus, t0
        la      t0, 9f
        csrw    mepc, t0
        mret
9:
.endm

.macro  START_OF_CHECKS
        .text
        .globl  _start
_start: la      s10, unexpected
        la      t0, record_trap
        csrw    mtvec, t0
.endm

.macro  END_OF_CHECKS
pass:   li      s11, 0
fail:   la      a1, exit_block
        sw      s11, 4(a1)
        SEMIHOST 0x20                   // SYS_EXIT_EXTENDED

        .balign 256
record_trap:
        csrr    s2, mcause
        csrr    s3, mepc
        csrr    s4, mtval
        csrr    s5, mstatus
        csrw    mepc, s10
        li      t6, 0x1800
        csrs    mstatus, t6
        mret

        .balign 256
unexpected:
        li      s11, 99
        j       fail

        .pushsection .data
        .balign 4
exit_block:
        .word   0x20026, 0
        .popsection
.endm
