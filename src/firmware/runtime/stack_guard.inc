    /* A word just below pz_zone_call's stack. It holds its own address until that stack overflows. */
    .section .pz_stack_guard, "aw"
    .balign 4
.Lguard:
    .word .Lguard
