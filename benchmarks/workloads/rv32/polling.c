/* Device polling: reads the timer N times, as a delay loop does. */
#include "../runtime.h"
#include "clint.h"

#ifndef N
#define N 5000000
#endif

uint32_t workload(void) {
    uint32_t steps_back = 0;
    for (uint32_t count = 0, last = 0; count < N; count++) {
        const uint32_t now = MTIME[0];
        steps_back += now < last;
        last = now;
    }
    return steps_back;
}
