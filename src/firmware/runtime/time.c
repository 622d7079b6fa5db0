/* clock() and time(), in simulated time since reset. */
#include "runtime.h"

#include <sys/time.h>
#include <sys/times.h>
#include <time.h>

static uint64_t elapsed(uint32_t per_second) {
    uint64_t ticks = 0;
    pz_semihost(SEMIHOST_ELAPSED, &ticks);
    const uint32_t ticks_per_second = pz_semihost(SEMIHOST_TICK_FREQUENCY, NULL);
    return ticks_per_second == per_second ? ticks : ticks * per_second / ticks_per_second;
}

REPLACEABLE clock_t times(struct tms* spent) {
    *spent = (struct tms){.tms_utime = (clock_t)elapsed(CLOCKS_PER_SEC)};
    return spent->tms_utime;
}

REPLACEABLE int gettimeofday(struct timeval* restrict now, void* restrict zone __attribute__((unused))) {
    enum { MILLION = 1000000 };
    const uint64_t microseconds = elapsed(MILLION);
    *now = (struct timeval){(time_t)(microseconds / MILLION), (suseconds_t)(microseconds % MILLION)};
    return 0;
}
