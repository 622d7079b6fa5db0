    .section .text.pz_semihost, "ax"
    .globl pz_semihost
    .type pz_semihost, @function
    .balign 4
pz_semihost:
    break 1, 14
    ret
    .size pz_semihost, . - pz_semihost
