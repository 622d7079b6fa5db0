// A stripped file must load although its program headers are out of address order and
// include an empty segment at address 0 and one with no bytes in the file. Each segment
// goes to its p_paddr, and the part beyond p_filesz reads as zero.
// flags: -s
// ld: PHDRS { far PT_LOAD; empty PT_LOAD; zeros PT_LOAD; code PT_LOAD; moved PT_LOAD; data PT_LOAD; }
// ld: SECTIONS {
// ld:     .text  0x80000000 : { *(.text) } :code
// ld:     .data  0x80002000 : { *(.data) } :data
// ld:     .tail             : { *(.tail) } :data
// ld:     .bss   0x80010000 : { *(.bss) } :zeros
// ld:     .far   0x80040000 : { *(.far) } :far
// ld:     .moved 0x80080000 : AT(0x80006000) { *(.moved) } :moved
// ld: }

#include "checks.h"

        START_OF_CHECKS
        lw      a0, far_word
        IS(1, a0, 0x0badcafe)
        lw      a0, data_word
        IS(2, a0, 0x13572468)
        li      t0, 0x80006000          // where .moved is stored, not where it is linked
        lw      a0, 0(t0)
        IS(3, a0, 0x600df00d)
        lw      a0, 4(t0)
        IS(4, a0, 0x7e57da7a)

        li      s11, 5
        la      a0, tail
        la      a1, tail_end
        jal     zero_and_writable
        li      s11, 6
        la      a0, zeros
        la      a1, zeros_end
        jal     zero_and_writable
        j       pass

zero_and_writable:
        lw      t0, 0(a0)
        bnez    t0, fail
        sw      a0, 0(a0)
        lw      t0, 0(a0)
        bne     t0, a0, fail
        addi    a0, a0, 4
        bltu    a0, a1, zero_and_writable
        ret

        END_OF_CHECKS

        .data
data_word:
        .word   0x13572468
        .section .tail, "aw", @nobits
        .balign 4
tail:   .skip   0x2000
tail_end:
        .bss
zeros:  .skip   0x5004
zeros_end:
        .section .far, "aw"
far_word:
        .word   0x0badcafe
        .section .moved, "aw"
        .word   0x600df00d, 0x7e57da7a
