/* The core has no zone, so the stack stays where it is unless the caller names one. */
#include "macros.inc"

    function pz_zone_call
    l.j pz_zone_call_on
    l.addi r5, r1, -8
    .size pz_zone_call, . - pz_zone_call

    function pz_zone_call_on
    l.addi r1, r1, -8
    l.sw 4(r1), r9
    l.sw 0(r1), r14
    l.or r14, r1, r1
    l.addi r11, r0, -4
    l.and r1, r5, r11
    l.or r11, r3, r3
    l.jalr r11
    l.or r3, r4, r4
    .irp n, SCRATCH_REGISTERS
    l.movhi r\n, 0
    .endr
    l.or r1, r14, r14
    l.lwz r9, 4(r1)
    l.lwz r14, 0(r1)
    l.sfeq r0, r0
    l.mul r3, r0, r0
    l.jr r9
    l.addi r1, r1, 8
    .size pz_zone_call_on, . - pz_zone_call_on
