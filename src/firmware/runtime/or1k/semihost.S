#include "macros.inc"

    function pz_semihost
    l.nop 0x5348
    l.jr r9
    l.nop
    .size pz_semihost, . - pz_semihost
