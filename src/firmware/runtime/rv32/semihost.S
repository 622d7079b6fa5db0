    .section .text.pz_semihost, "ax"
    .globl pz_semihost
    .type pz_semihost, @function
    /* The host knows the call by these three words, uncompressed and within one page. */
    .option norvc
    .option norelax
    .balign 16
pz_semihost:
    slli zero, zero, 31
    ebreak
    srai zero, zero, 7
    ret
    .size pz_semihost, . - pz_semihost
