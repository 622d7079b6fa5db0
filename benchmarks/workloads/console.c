/* Heavy console output: N lines of 64 characters. */
#include "runtime.h"

#ifndef N
#define N 100000
#endif

uint32_t workload(void) {
    uint32_t state = 1;
    char line[64];
    for (int count = 0; count < N; count++) {
        for (size_t i = 0; i < sizeof line - 1; i++) line[i] = (char)('a' + random32(&state) % 26);
        line[sizeof line - 1] = '\n';
        print(line, sizeof line);
    }
    return state;
}
