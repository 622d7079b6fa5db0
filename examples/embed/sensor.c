/* Takes four samples from a sensor, one at each interrupt, and leaves their scaled sum in the host's mailbox. */
#include <stdint.h>

#define SAMPLE (*(volatile uint32_t*)0x40000000)
#define MAILBOX (*(volatile uint32_t*)0x50000000)

__attribute__((noipa)) uint32_t scale(uint32_t sample) {
    return 3 * sample;
}

int main(void) {
    __asm__ volatile("csrs mie, %0" ::"r"(1 << 11)); /* with mstatus.MIE clear, it only ends a wfi */
    for (int n = 0; n < 4; ++n) {
        __asm__ volatile("wfi");
        MAILBOX += scale(SAMPLE);
    }
    return 0;
}
