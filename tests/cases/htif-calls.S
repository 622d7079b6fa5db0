// HTIF must serve write and console input, hold a reply back until fromhost is clear, and take an exit that is stored
// in the low half alone.
// stdin: ab
// expect-stdout: proxied
// expect-status: 33
#include "checks.h"

        START_OF_CHECKS
        la      s0, tohost
        la      s1, fromhost
        la      s6, call
        sw      s6, 0(s0)
        sw      zero, 4(s0)
1:      lw      a0, 0(s1)
        beqz    a0, 1b
        IS(1, a0, 1)
        lw      a0, 0(s6)
        IS(2, a0, 8)

        li      t0, 0x01000000          // device 1, command 0
        sw      zero, 0(s0)
        sw      t0, 4(s0)
        lw      a0, 0(s1)
        IS(3, a0, 1)                    // still the first reply
        sw      zero, 0(s1)
1:      lw      a0, 0(s1)
        beqz    a0, 1b
        IS(4, a0, 0x100 | 'a')
        lw      a0, 4(s1)
        IS(5, a0, 0x01000000)

        li      a0, 33 << 1 | 1
        sw      a0, 0(s0)
1:      j       1b
        END_OF_CHECKS

        .data
        .balign 8
call:   .word   64, 0, 1, 0, text, 0, 8, 0
text:   .ascii  "proxied\n"
        .section .tohost, "aw"
tohost: .dword  0
fromhost:
        .dword  0
