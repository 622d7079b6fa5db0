// Without user mode and PMP, mret stays in machine mode. With stub CSRs, a vendor's registers read as zero.
// set: core.user_mode=false
// set: core.pmp_entries=0
// set: core.stub_csrs=true
#include "checks.h"

        START_OF_CHECKS
        TO_USER
        csrr    a0, mstatus
        srli    a0, a0, 11
        IS(1, a0, 3)
        csrr    a0, misa
        IS(2, a0, 0x40001104)
        TRY(csrr a0, mcounteren)
        TRAPPED(3, 2)
        csrwi   pmpaddr0, 5
        csrr    a0, pmpaddr0
        IS(5, a0, 0)
        csrwi   0xbc0, 31
        csrr    a0, 0xbc0
        IS(6, a0, 0)
        END_OF_CHECKS
