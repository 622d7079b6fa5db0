# Raises each kind of exception and uses the special registers, logging what it sees. QEMU must log the same.
    .macro log register
    s32i \register, a15, 0
    addi a15, a15, 4
    .endm

    .macro log_special names:vararg
    .irp name, \names
    rsr a13, \name
    log a13
    .endr
    .endm

    # Runs an instruction with PS = status. Its handler goes on after it.
    .macro attempt status, instruction:vararg
    movi a14, 1f
    movi a13, \status
    wsr.ps a13
    rsync
    \instruction
1:  log_special ps
    .endm

    .macro vector offset, handler
    .org \offset
    movi a13, \offset
    j \handler
    .endm

    .text
    .balign 1024
vectors:
    vector 0x10, debug
    vector 0x30, general
    vector 0x50, general
    vector 0x70, double

general:
    log a13
    log_special exccause, epc1, excvaddr, ps, interrupt
    movi a13, 0x80
    wsr.intclear a13
    wsr.epc1 a14
    rfe

double:
    log a13
    log_special exccause, epc1, depc, excvaddr, ps
    wsr.depc a14
    rfde

debug:
    log a13
    log_special debugcause, epc2, eps2, ps
    wsr.epc2 a14
    rfi 2

    .globl _start
_start:
    movi a15, entries
    log_special ps, vecbase
    movi a2, vectors
    wsr.vecbase a2
    # Keeps the timer from matching soon after reset.
    movi a2, -1
    wsr.ccompare0 a2

    movi a4, entries + 1
    movi a5, entries + 2
    movi a6, 0x08000000
    .irp status, 0x00, 0x20, 0x10, 0x01, 0x22
    movi a3, 77
    attempt \status, ill
    attempt \status, ill.n
    attempt \status, syscall
    attempt \status, l32i a3, a4, 8
    attempt \status, _l32i a3, a5, 1020
    attempt \status, l16ui a3, a4, 2
    attempt \status, l16si a3, a4, 4
    attempt \status, s32i a3, a5, 12
    attempt \status, s16i a3, a4, 6
    attempt \status, l32i a3, a6, 16
    attempt \status, s8i a3, a6, 3
    attempt \status, jx a6
    attempt \status, break 3, 4
    attempt \status, break.n 5
    log a3
    .endr

    # A software interrupt waits until it is enabled, and until the level and the exception mode let it in.
    movi a2, 0x80
    attempt 0, wsr.intset a2
    attempt 0, wsr.intenable a2
    attempt 1, wsr.intset a2
    attempt 1, rsil a3, 0
    log a3
    attempt 0x10, wsr.intset a2
    attempt 0x21, waiti 0
    attempt 3, wsr.intset a2
    wsr.intclear a2
    log_special interrupt, intenable

    movi a2, 0x12345678
    .irp name, epc1, epc2, epc3, depc, excsave1, excsave2, excsave3, excvaddr, sar
    wsr a2, \name
    addi a2, a2, 101
    mov a3, a2
    xsr a3, \name
    log a3
    log_special \name
    .endr
    log_special 176, 208

    movi a2, 0xa0000123
    movi a3, 15
    movi a4, 1
    rdtlb1 a5, a2
    log a5
    wdtlb a3, a2
    witlb a4, a2
    .irp read, rdtlb0, rdtlb1, pdtlb, ritlb0, ritlb1, pitlb
    \read a5, a2
    log a5
    .endr

    movi a2, 4
    movi a3, 1
    movi a4, entries
    sub a5, a15, a4
    simcall
    movi a2, 1
    movi a3, 0
    simcall

    .data
    .balign 4
entries:
    .skip 8192
