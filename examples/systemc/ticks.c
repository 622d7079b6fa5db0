/* Sleeps through five alarms of the platform's timer, and prints through its console. */
#include <stdint.h>

#define CONSOLE (*(volatile uint32_t*)0x40000000)
#define ALARM_IN_US (*(volatile uint32_t*)0x40000004) /* a write also takes back the last interrupt */
#define REVOKE_DMI (*(volatile uint32_t*)0x40000008)

static volatile int alarms;

__attribute__((interrupt, aligned(4))) static void on_alarm(void) {
    ALARM_IN_US = ++alarms < 5 ? 1000 : 0;
}

int main(void) {
    __asm__ volatile("csrw mtvec, %0; csrs mie, %1; csrsi mstatus, 8" ::"r"(on_alarm), "r"(1 << 11));
    ALARM_IN_US = 1000;
    while (alarms < 5) __asm__ volatile("wfi");
    REVOKE_DMI = 1;
    for (const char* letter = "five alarms\n"; *letter != '\0'; ++letter) CONSOLE = *letter;
    return 0;
}
